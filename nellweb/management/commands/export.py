from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from nellweb.management.base import NellCommand, write_whole


class Command(NellCommand):
    help = "Write out the beliefs."

    def handle(
        self,
        format: Annotated[
            str,
            typer.Option(
                help="tsv, csv, jsonl, parquet, nt, ttl, graphml or nell. By default, the output's extension."
            ),
        ] = "",
        status: Annotated[
            list[str] | None, typer.Option(help="By default seed, approved and believed; `all` adds the others.")
        ] = None,
        predicate: Annotated[list[str] | None, typer.Option(help="Only these predicates.")] = None,
        concept: Annotated[str, typer.Option(help="Only beliefs about the concept with this id.")] = "",
        min_confidence: Annotated[float, typer.Option(min=0, max=1)] = 0,
        max_confidence: Annotated[float, typer.Option(min=0, max=1)] = 1,
        iteration: Annotated[
            int | None, typer.Option(min=0, max=1 << 30, help="Only what this iteration promoted.")
        ] = None,
        output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    ) -> None:
        from kb import exports

        extension = output.suffix[1:].lower() if output else ""
        format = format or (extension if extension in exports.FORMATS else "tsv")
        filters = exports.Filters(concept, min_confidence, max_confidence, iteration)
        with closing(exports.export(format, status or (), predicate or (), filters)) as chunks:
            write_whole(output, chunks)

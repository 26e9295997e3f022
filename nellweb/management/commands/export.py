from pathlib import Path
from typing import Annotated

import typer

from nellweb.management.base import NellCommand, write_whole


class Command(NellCommand):
    help = "Write out the beliefs."

    def handle(
        self,
        format: Annotated[str, typer.Option(help="By default, the output's extension, or else tsv.")] = "",
        status: Annotated[
            list[str] | None, typer.Option(help="By default seed, approved and believed; `all` adds the others.")
        ] = None,
        predicate: Annotated[list[str] | None, typer.Option(help="Only these predicates.")] = None,
        output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    ) -> None:
        from kb import exports

        extension = output.suffix[1:].lower() if output else ""
        format = format or (extension if extension in exports.FORMATS else "tsv")
        write_whole(output, exports.export(format, status or (), predicate or ()))

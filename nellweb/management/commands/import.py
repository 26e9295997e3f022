from pathlib import Path
from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand, say
from nellweb.wording import count

MOST_NOTES = 10


class Command(NellCommand):
    help = "Load facts, a vocabulary or seeds that you already have, or an export."

    def handle(
        self,
        file: Annotated[Path, typer.Argument(help="A table, RDF, JSON Lines or NELL's format, gzipped or not.")],
        seeds: Annotated[bool, typer.Option("--seeds", help="Add the rows to the ontology as seeds.")] = False,
        approve: Annotated[
            bool, typer.Option("--approve", help="Approve what a machine believed, which is otherwise only evidence.")
        ] = False,
        replace: Annotated[
            bool, typer.Option("--replace", help="Replace the seeds and verdicts that the rows contradict.")
        ] = False,
        extend: Annotated[bool, typer.Option("--extend", help="Add unknown predicates to the ontology.")] = False,
        category: Annotated[str, typer.Option(help="The category of the names in a list or a vocabulary.")] = "",
    ) -> None:
        from kb.imports import loading

        report = loading.load(file, loading.Options(approve, seeds, replace, extend, category))
        for note in report.notes[:MOST_NOTES]:
            say(note)
        if report.notes[MOST_NOTES:]:
            say(f"...and {len(report.notes) - MOST_NOTES:,} more such notes.")
        if report.declared:
            say(f"Added to the ontology: {', '.join(report.declared)}. `nell ontology dump` shows how.")
        loaded = {"term": report.terms, "seed": report.seeds, "fact": report.verdicts, "scored claim": report.scores}
        told = [f"Imported {', '.join(count(n, noun) for noun, n in loaded.items() if n) or 'nothing new'}."]
        told += [f"{report.repeated:,} already stood."] if report.repeated else []
        told += ["Scores count as one reader's evidence from the next `nell learn`."] if report.scores else []
        told += [f"`nell undo {report.number}` takes it back."] if report.number else []
        say(" ".join(told))
        if report.problems:
            offers = ["The rows above were left out."]
            offers += [f"With --extend, unknown predicates ({count(report.unknown, 'row')}) are added."] * bool(
                report.unknown
            )
            offers += ["With --replace, rows replace what they contradict."] * report.replaceable
            raise InputError("\n".join([*report.problems, " ".join(offers)]))

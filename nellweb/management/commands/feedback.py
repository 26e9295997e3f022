from pathlib import Path
from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand, say
from nellweb.wording import count, some


class Command(NellCommand):
    help = "Apply verdicts from a table: subject, predicate, object, verdict."

    def handle(
        self,
        file: Annotated[Path, typer.Argument(help="CSV, TSV or a workbook. A verdict is yes or no.")],
        replace: Annotated[
            bool, typer.Option("--replace", help="Replace the seeds and verdicts that these contradict.")
        ] = False,
    ) -> None:
        from kb import feedback

        report = feedback.apply(file, str(file), replace=replace)
        if report.new_names:
            say(f"New to NELL, so check their spelling: {some(report.new_names, between='; ')}.")
        repeated = f" {report.repeated:,} already stood." if report.repeated else ""
        undo = f" `nell undo {report.recorded[0].batch.sequence}` takes them back." if report.recorded else ""
        say(f"Recorded {count(len(report.recorded), 'verdict')}.{repeated}{undo}")
        if report.problems:
            offer = " With --replace, they replace what they contradict." if report.replaceable else ""
            raise InputError("\n".join([*report.problems, f"Left out {count(len(report.problems), 'row')}.{offer}"]))

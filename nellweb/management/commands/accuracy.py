import json
from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text
from typer import Argument, Option

from learners.integration.accuracy import Method
from learners.integration.accuracy.files import Report, estimate_files, write_probabilities
from nellweb.management.base import NellCommand, say


class Command(NellCommand):
    help = "Estimate any classifiers' error rates from their votes, with no labels."
    needs_install = False

    def handle(
        self,
        votes: Annotated[
            list[str], Argument(help="Tables with a column for each voter, and cells 1, 0 or empty; related tasks.")
        ],
        as_json: Annotated[bool, Option("--json", help="Print {file: {voter: error rate or null}}.")] = False,
        method: Annotated[Method, Option(case_sensitive=False, help="The estimator.")] = Method.DEFAULT,
        labels: Annotated[
            str | None, Option(metavar="COLUMN", help="The truth, for the rows where it is known.")
        ] = None,
        chosen: Annotated[bool, Option("--chosen", help="The voters themselves picked the rows.")] = False,
        family: Annotated[list[str] | None, Option(metavar="A,B,...", help="Voters that share their mistakes.")] = None,
        exclusive: Annotated[
            list[str] | None, Option(metavar="A,B,...", help="Files that exclude each other (logical method).")
        ] = None,
        subset: Annotated[
            list[str] | None, Option(metavar="PART,WHOLE", help="One file implies another (logical method).")
        ] = None,
        probabilities: Annotated[
            Path | None, Option(metavar="FILE", help="Also write the probability that each row is true, as CSV.")
        ] = None,
    ) -> None:
        reports = estimate_files(
            votes,
            method,
            labels=labels,
            chosen=chosen,
            families=family or (),
            exclusive=exclusive or (),
            subsets=subset or (),
        )
        if probabilities:
            write_probabilities(reports, probabilities)
        if as_json:
            print(json.dumps({report.file: report.errors() for report in reports}, indent=2))
        for report in reports:
            if not as_json:
                Console().print(Text(report.file, "bold"), _table(report), "")
            _explain(report)


def _table(report: Report) -> Table:
    rates = (Column(heading, justify="right") for heading in ("error", "false positives", "false negatives"))
    table = Table("voter", *rates, box=None)
    for voter in report.votes.readers:
        shares = report.estimate.rates.get(voter, [None] * 3)
        table.add_row(Text(voter), *("-" if share is None else f"{share:.2%}" for share in shares))
    return table


def _explain(report: Report) -> None:
    for family in report.estimate.families:
        say(f"{report.file}: {', '.join(family)} share their mistakes, and count as one view.")
    reasons = report.estimate.reasons
    for reason in dict.fromkeys(reasons.values()):
        voters = ", ".join(voter for voter in reasons if reasons[voter] == reason)
        say(f"{report.file}: too little to go on for {voters}: {reason}.")

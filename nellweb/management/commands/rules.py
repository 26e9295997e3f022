import sys
from pathlib import Path
from typing import Annotated

from django_typer.management import command
from typer import Argument, Option

from nellweb.management.base import NellCommand, say
from nellweb.wording import some

Facts = Annotated[Path, Argument(help="A table with the columns subject, relation and object.")]
NAMES_SHOWN = 5


class Command(NellCommand):
    help = "Learn rules from any table of facts, and predict the facts that it lacks."
    needs_install = False

    @command(help="Learn weighted rules, and write them as text.")
    def mine(self, facts: Facts, output: Annotated[Path, Option("-o", "--output", help="The rule file.")]) -> None:
        from learners.rules import files  # Loads numba, which `nell --help` should not wait for.

        mined = files.mine(facts, output)
        say(f"{output}: {mined.path_rules:,} path and {mined.trait_rules:,} trait rules from {mined.facts:,} facts.")

    @command(help="Print up to 100 new answers to each query, best first.")
    def predict(
        self,
        facts: Facts,
        rules: Annotated[Path, Argument(help="A file from `nell rules mine`.")],
        queries: Annotated[Path, Argument(help="A table like FACTS, with ? for the subject or the object.")],
        explain: Annotated[bool, Option("--explain", help="Add each answer's most confident rule.")] = False,
    ) -> None:
        from learners.rules import files

        if unknown := files.predict(facts, rules, queries, sys.stdout, explain):
            names = some(unknown, NAMES_SHOWN)
            say(f"{facts.name} never mentions {names}. Those queries get only their relation's usual answers, if any.")

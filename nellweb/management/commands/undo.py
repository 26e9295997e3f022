from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand, count, say


class Command(NellCommand):
    help = "Take back a batch of verdicts, or an import."

    def handle(self, batch: Annotated[int, typer.Argument(help="The number that feedback or import gave.")]) -> None:
        from kb import verdicts
        from kb.imports import loading
        from kb.models import Label

        if undone := loading.undo(batch):
            say(f"Took back the import of {undone}.")
            return
        if not (labels := Label.objects.verdicts().filter(batch__sequence=batch)):
            raise InputError(f"There is no batch of verdicts, and no import, with the number {batch}.")
        say(f"Took back {count(verdicts.undo(labels), 'verdict')}.")

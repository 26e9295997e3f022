from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand, say
from nellweb.wording import count


class Command(NellCommand):
    help = "Take back a batch of verdicts, an answer to a proposal, or an import."

    def handle(
        self, batch: Annotated[int, typer.Argument(help="The number that feedback, proposals or import gave.")]
    ) -> None:
        from kb.imports import loading
        from kb.models import Change
        from kb.models.training import Kind
        from kb.training import history, wording

        if undone := loading.undo(batch):
            say(f"Took back the import of {undone}.")
            return
        if not (change := Change.objects.filter(sequence=batch, kind=Change.Kind.VERDICTS).first()):
            raise InputError(f"There is no batch of verdicts, and no import, with the number {batch}.")
        topics = history.undo(change, None)
        if topics[0].kind in (Kind.CLAIM, Kind.SEED):
            say(f"Took back {count(len(topics), 'verdict')}.")
        else:
            say(f"Took back the answer to: {wording.say(topics)[0]}.")

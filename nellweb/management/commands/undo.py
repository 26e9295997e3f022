from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand, count, say


class Command(NellCommand):
    help = "Take back a batch of verdicts, an answer to a proposal, or an import."

    def handle(
        self, batch: Annotated[int, typer.Argument(help="The number that feedback, proposals or import gave.")]
    ) -> None:
        from kb import verdicts
        from kb.imports import loading
        from kb.models import Change, Label
        from kb.training import decisions
        from kb.training.wording import say as say_topics

        if undone := loading.undo(batch):
            say(f"Took back the import of {undone}.")
            return
        if (change := Change.objects.filter(sequence=batch).first()) and (topics := decisions.undo(change, None)):
            say(f"Took back the answer to: {say_topics(topics)[0]}.")
            return
        if not (labels := Label.objects.verdicts().filter(batch__sequence=batch)):
            raise InputError(f"There is no batch of verdicts, and no import, with the number {batch}.")
        say(f"Took back {count(verdicts.undo(labels), 'verdict')}.")

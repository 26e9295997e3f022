from contextlib import nullcontext
from typing import Annotated

import typer

from kb.models import Belief, Predicate
from nellweb.management.base import NellCommand, say, wait_until_stopped

NAMES, SENTENCES = 5, 2
"""About a line of examples, for a category and for a relation."""


class Command(NellCommand):
    help = "Learn from 10,000 Wikipedia articles, and watch it in the browser."

    def handle(
        self,
        serve: Annotated[bool, typer.Option(help="Serve the site, during learning and after it.")] = True,
        port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    ) -> None:
        from kb.demo import corpus
        from kb.jobs.worker import working
        from kb.learning import runs
        from kb.sources.schedule import never_ending
        from nellweb.management.progress import conclude_learning, follow_learning, follow_reading
        from nellweb.management.server import serving

        added = corpus.set_up(say)
        say(f"The text is {corpus.NAME}.")
        with (
            never_ending() if serve else working(),
            serving("127.0.0.1", port) if serve else nullcontext() as address,
        ):
            follow_reading([added])
            run = follow_learning(runs.start())
            if not serve or run.status not in (run.Status.OPEN, run.Status.CANCELLED):
                conclude_learning(run)
            _show_beliefs()
            if serve:
                say(f"NELL is still at {address} and learns from your verdicts. Ctrl-C stops it.")
                wait_until_stopped()


def _show_beliefs() -> None:
    """The surest, but not the certain, which only repeat what the seeds imply."""
    learned = Belief.objects.current().filter(status="believed", confidence__lt=1).best_first().named()
    for predicate in Predicate.objects.live().filter(believed_count__gt=0):
        best = learned.filter(predicate=predicate)
        shown = SENTENCES if predicate.is_relation else NAMES
        examples = [belief.sentence if belief.object else belief.subject.name for belief in best[:shown]]
        print(f"{predicate.name:<20}{predicate.believed_count:>6,}  {'; '.join(examples)}", flush=True)

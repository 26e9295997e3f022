from typing import Annotated

import typer

from nellweb.management.base import NellCommand, say


class Command(NellCommand):
    help = "Iterate until beliefs settle."

    def handle(
        self,
        iterations: Annotated[int | None, typer.Option(min=1, max=10**6, help="Run exactly this many.")] = None,
        without: Annotated[
            list[str] | None, typer.Option(metavar="PART", help="Leave out a reader, rules or coupling, this once.")
        ] = None,
    ) -> None:
        from kb.jobs import leases
        from kb.jobs.worker import working
        from kb.learning import runs
        from nellweb.management.progress import conclude_learning, follow_learning

        leases.await_pick_up("iterate")  # Or a run stopped a moment ago would pass for one that is under way.
        joined, run = runs.open_run(), runs.start(iterations, without or ())
        with working():
            while not run.has_options(iterations, without or ()):
                say("Learning is under way with other options. This command will start when that has ended.")
                if follow_learning(run).status == run.Status.OPEN:
                    conclude_learning(run)
                run = runs.start(iterations, without or ())
            if run == joined:
                say("Learning has already begun. Following it.")
            conclude_learning(follow_learning(run))

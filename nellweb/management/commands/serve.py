from typing import Annotated

import typer

from nellweb.management.base import NellCommand, wait_until_stopped


class Command(NellCommand):
    help = "Serve the site, revisit the sources, and learn whenever there is something new."

    def handle(
        self,
        port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
        host: Annotated[str, typer.Option(help="By default, only this machine can connect.")] = "127.0.0.1",
    ) -> None:
        from kb.jobs.worker import working
        from kb.learning import runs
        from kb.sources import schedule
        from nellweb.management.server import serving

        with serving(host, port), working(chores=[runs.start_if_due]), schedule.revisiting():
            wait_until_stopped()

from contextlib import nullcontext
from typing import Annotated

import typer

from nellweb.management.base import NellCommand, wait_until_stopped


class Command(NellCommand):
    help = "Serve the site, revisit the sources, and learn whenever there is something new."

    def handle(
        self,
        port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
        host: Annotated[str, typer.Option(help="By default, only this machine can connect.")] = "127.0.0.1",
        schedule: Annotated[bool, typer.Option(help="Turn this off where `nell scheduler` runs.")] = True,
    ) -> None:
        from kb.sources.schedule import never_ending
        from nellweb.management.server import serving

        with serving(host, port), never_ending() if schedule else nullcontext():
            wait_until_stopped()

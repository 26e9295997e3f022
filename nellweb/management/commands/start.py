import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from django.urls import reverse

from learners.errors import InputError
from nellweb.management.base import NellCommand, say, wait_until_stopped
from nellweb.wording import count, some

NAMED = 8


class Command(NellCommand):
    help = "Read a folder, open the site, and choose a first ontology from what NELL proposes."

    def handle(
        self,
        folder: Annotated[Path, typer.Argument(help="Your text. One file will do too.")],
        port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
        browser: Annotated[bool, typer.Option(help="Open the site, if this is a terminal.")] = True,
    ) -> None:
        from kb.proposals import offers, rounds
        from kb.sources import adding
        from kb.sources.schedule import never_ending
        from nellweb.management.progress import follow_proposing, follow_reading
        from nellweb.management.server import serving
        from nellweb.site.accounts import setup_path

        adding.require(folder := folder.expanduser())
        with serving("127.0.0.1", port) as address, never_ending():
            added, site = adding.add_path(folder), address.rstrip("/")
            if browser and sys.stderr.isatty():
                webbrowser.open(site + (setup_path() or reverse("proposals")))
            if not follow_reading([added]):
                raise InputError(f"There is no text that NELL can read in {folder}.")
            if not rounds.up_to_date():
                rounds.start()
                follow_proposing()
            names = [offer.name for offer in offers.waiting()]
            if names:
                say(f"NELL has {count(len(names), 'proposal')}: {some(names, NAMED)}.")
                say(f"Choose among them at {site}{reverse('proposals')}")
            else:
                say(f"NELL has nothing to propose from this text. Define a category at {site}{reverse('new-category')}")
            say("It learns whatever you accept. Ctrl-C stops it, and `nell serve` carries on.")
            wait_until_stopped()

from pathlib import Path
from typing import Annotated

import typer

from nellweb.management.base import NellCommand, say
from nellweb.wording import count


class Command(NellCommand):
    help = "Make this install the one in a backup."

    def handle(
        self,
        file: Annotated[Path, typer.Argument(help="What `nell backup` wrote, from SQLite or from PostgreSQL.")],
        replace: Annotated[bool, typer.Option("--replace", help="Erase the install that is here.")] = False,
    ) -> None:
        from kb.backups import restoring
        from kb.overview import overview

        made, now = restoring.restore(file, replace=replace).made, overview()
        sizes = f"{count(now.documents, 'document')}, {count(sum(now.beliefs.values()), 'claim')}"
        say(f"Restored the backup of {made:%Y-%m-%d %H:%M} UTC: {sizes}, iteration {now.iteration}.")

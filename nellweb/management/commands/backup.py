from pathlib import Path
from typing import Annotated

import typer

from nellweb.management.base import NellCommand, say


class Command(NellCommand):
    help = "Save the database, the corpus and the accounts in one file, while the site runs."

    def handle(self, file: Annotated[Path, typer.Argument(help="Such as nell.zip.")]) -> None:
        from django.template.defaultfilters import filesizeformat

        from kb.backups import writing

        writing.write(file)
        say(f"Saved everything in {file} ({filesizeformat(file.stat().st_size)}).")

from pathlib import Path
from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand


class Command(NellCommand):
    help = "Read files and folders into the corpus."

    def handle(
        self,
        places: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files and folders.")],
        text_field: Annotated[str, typer.Option(help="The column or key that holds a record's text.")] = "",
        title_field: Annotated[str, typer.Option(help="The one that holds its title.")] = "",
        date_field: Annotated[str, typer.Option(help="The one that holds its date.")] = "",
    ) -> None:
        from kb.jobs.worker import working
        from kb.learning.runs import READING
        from kb.sources import adding
        from nellweb.management.progress import follow_compaction, follow_reading

        paths = [Path(place).expanduser() for place in places]
        for path in paths:
            adding.require(path)
        fields = {"text": text_field, "title": title_field, "date": date_field}
        with working([*READING, "compact"]):
            if not follow_reading([adding.add_path(path, fields=fields) for path in paths]):
                raise InputError("Nothing was added.")
            follow_compaction()

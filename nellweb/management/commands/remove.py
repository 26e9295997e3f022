from pathlib import Path
from typing import Annotated

import typer

from kb.models import Document, Source
from learners.errors import InputError
from nellweb.management.base import NellCommand, count, say


class Command(NellCommand):
    help = "Take sources or documents out of the corpus, and erase their text."

    def handle(
        self,
        places: Annotated[list[str] | None, typer.Argument(metavar="SOURCE...", help="As it was added.")] = None,
        document: Annotated[list[str] | None, typer.Option(metavar="KEY", help="One document.")] = None,
    ) -> None:
        from kb.jobs.worker import working
        from kb.sources import removal
        from nellweb.management.progress import follow_compaction

        sources, keys = {_source(place) for place in places or ()}, set(document or ())
        if unknown := keys - set(Document.objects.filter(key__in=keys).values_list("key", flat=True)):
            raise InputError(f"There is no document with the key {min(unknown)}.")
        if not sources and not keys:
            raise InputError("Name a source to remove. `nell status --files` lists them.")
        removed = sum(map(removal.remove_source, sources)) + removal.remove_documents(keys)
        with working(["compact"]):
            follow_compaction()
        say(f"Removed {count(removed, 'document')}. The next iteration retracts what rested on them.")


def _source(place: str) -> Source:
    if found := Source.objects.filter(location__in=[place, str(Path(place).expanduser().resolve())]).first():
        return found
    if len(named := Source.objects.filter(name=place)) == 1:
        return named[0]
    raise InputError(f"{place} is not a source. `nell status --files` lists them.")

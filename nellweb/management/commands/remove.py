from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from kb.models import Document, File, Source, State
from learners.errors import InputError
from nellweb.management.base import NellCommand, say
from nellweb.wording import count


class Command(NellCommand):
    help = "Erase sources, files or documents, and retract what rested on them."

    def handle(
        self,
        places: Annotated[
            list[str] | None, typer.Argument(metavar="PATH_OR_URL...", help="A source, or one file or page of it.")
        ] = None,
        document: Annotated[list[str] | None, typer.Option(metavar="KEY", help="One document.")] = None,
    ) -> None:
        from kb.jobs.worker import working
        from kb.learning.runs import READING
        from kb.sources import removal
        from nellweb.management.progress import follow_compaction

        found, keys = {each for place in places or () for each in _find(place)}, set(document or ())
        if unknown := keys - set(Document.objects.filter(key__in=keys).values_list("key", flat=True)):
            raise InputError(f"There is no document with the key {min(unknown)}.")
        if not found and not keys:
            raise InputError("Name a source to remove. `nell status --files` lists them.")
        removed = removal.remove_documents(keys)
        removed += removal.remove_files([each for each in found if isinstance(each, File)])
        removed += sum(removal.remove_source(each) for each in found if isinstance(each, Source))
        with working([*READING, "compact", "iterate"]):
            follow_compaction()
            say(f"Removed {count(removed, 'document')}.")
            if removed and State.get().iteration:
                _retract()


def _retract() -> None:
    """Learn until an iteration that began after the removal has been published."""
    from kb.learning import runs
    from nellweb.management.progress import conclude_learning, follow_learning

    state = State.get()
    if not runs.can_learn(state):
        say("What rested on them is retracted when learning goes on: `nell learn`.")
        return
    while State.get().last_learned < state.last_input:
        run = follow_learning(runs.start())
        if run.status not in (run.Status.SETTLED, run.Status.FINISHED):
            conclude_learning(run)


def _find(place: str) -> list[Source] | list[File]:
    from learners.web import urls

    path = Path(place).expanduser().resolve()
    spellings = [place, str(path), path.as_uri()]
    if urls.looks_like_url(place):
        with suppress(InputError):
            spellings.append(urls.typed(place))
    if sources := list(Source.objects.filter(location__in=spellings)):
        return sources
    if files := list(File.objects.filter(path__in=spellings)):
        return files
    if len(named := list(Source.objects.filter(name=place))) == 1:
        return named
    raise InputError(f"{place} is not a source, or a file of one. `nell status --files` lists them.")

"""The `compact` job, which erases hidden documents from their shards and keeps the shards few."""

from collections.abc import Callable

from kb.jobs import leases
from kb.models import Document, Job, Shard, State
from kb.sources import spool
from kb.store import corpus_store

SMALL_SHARD_WORDS = 100_000
MOST_SMALL_SHARDS = 8
"""Every `add` leaves a shard. Past this many small ones, they are merged."""


def discard_shard(name: str) -> None:
    """Delete a shard's files, unless it is live. Under the lock."""
    if not Shard.objects.filter(name=name).exists():
        corpus_store().delete(name)


def merge_small_shards() -> None:
    if _untidy_shards():
        queue()


def queue() -> None:
    if not Job.objects.filter(kind="compact", status=Job.Status.PENDING).exists():
        Job.objects.create(kind="compact")


def compact(job: Job, report: Callable[[str], None]) -> None:
    """The `compact` job: rewrite each shard that has hidden documents, then merge the small shards."""
    _discard(job)
    while shards := _untidy_shards():
        report("Rewriting shards")
        _rewrite(job, shards)
    erase_outdated_index()
    _clear_strays(job)


def erase_outdated_index() -> None:
    """The index that the store keeps goes if it has the words of a removed document."""
    from learners.corpus import kept

    live = Document.objects.filter(hidden=False).values_list("key", flat=True)
    kept.erase_unless_within(corpus_store(), live.iterator)


def _untidy_shards() -> list[str]:
    if shard := Document.objects.filter(hidden=True).values_list("shard", flat=True).first():
        return [shard]
    small = list(Shard.objects.filter(words__lt=SMALL_SHARD_WORDS).order_by("name").values_list("name", flat=True))
    return small[: 2 * MOST_SMALL_SHARDS] if len(small) > MOST_SMALL_SHARDS else []


def _rewrite(job: Job, shards: list[str]) -> None:
    documents = Document.objects.filter(shard__in=shards)
    hidden = dict(documents.values_list("key", "hidden"))
    without = [key for key in hidden if hidden[key]]
    shard = corpus_store().rewrite(shards, without) if len(without) < len(hidden) else None
    with State.locked():
        leases.renew(job)
        if dict(documents.values_list("key", "hidden")) == hidden:
            documents.filter(hidden=True).delete()
            Shard.objects.filter(name__in=shards).delete()
            if shard:
                Shard.objects.get_or_create(name=shard.name, defaults={"words": sum(shard.words.values())})
                documents.update(shard=shard.name)
        job.arguments["discard"] = [*shards, shard.name] if shard else shards
        job.save(update_fields=["arguments"])
    _discard(job)


def _discard(job: Job) -> None:
    """The names are on the job's row, so that removed text is erased even if an attempt dies before this."""
    with State.locked():
        for name in job.arguments.get("discard", ()):
            discard_shard(name)


def _clear_strays(job: Job) -> None:
    """A killed job leaves half-written files, and whole ones that no row lists. They hold text too."""
    from learners.corpus.store import shard_of
    from learners.storage import DRAFT

    files = corpus_store().files
    with State.locked():
        others, names = Job.objects.open().exclude(pk=job.pk), files.names()
        if not others.filter(kind__in=("read", "index", "compact")).exists():
            live = {None, *Shard.objects.values_list("name", flat=True)}
            files.delete(name for name in names if shard_of(name) not in live or name.startswith(spool.PARCELS))
        if not others.exists():
            files.delete(name for name in names if name.endswith(DRAFT) and not name.startswith(spool.UNLEASED))

"""Why NELL holds a belief: its sentences, read from the corpus store, its history, and what leans on it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from django.db.models import F, QuerySet
from msgspec.structs import replace

from kb import bulk
from kb.models import Belief, Document, Event, Occurrence, Reliance
from kb.store import corpus_store
from learners.corpus import document
from learners.outcome import Evidence
from learners.snapshot import Claim


class Quote(NamedTuple):
    evidence: Evidence
    text: str
    title: str
    url: str
    page: int | None

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """The sentence in order, each piece with its role: "subject", "object" or "" for the words around them."""
        start = self.evidence.sentence.start
        marks = [(self.evidence.subject, "subject"), (self.evidence.object, "object")]
        pieces, done = [], 0
        for span, role in sorted((span, role) for span, role in marks if span):
            if done <= span.start - start < len(self.text):
                pieces += [
                    (self.text[done : span.start - start], ""),
                    (self.text[span.start - start : span.end - start], role),
                ]
                done = span.end - start
        return [piece for piece in [*pieces, (self.text[done:], "")] if piece[0]]


def quotes(beliefs: Sequence[Belief], most: int | None = None) -> list[list[Quote]]:
    """Each belief's evidence as text, reading each shard once. Evidence from a removed document is left out."""
    wanted = [belief.reasons.evidence[:most] for belief in beliefs]
    found = {quote.evidence: quote for quote in quoted([each for evidence in wanted for each in evidence])}
    return [[found[each] for each in evidence if each in found] for evidence in wanted]


def quoted(wanted: Sequence[Evidence]) -> list[Quote]:
    """In the same order. Only one shard's documents are in memory at a time."""
    citing: dict[str, list[Evidence]] = defaultdict(list)
    for each in wanted:
        citing[each.document].append(each)
    found = {each: _quote(each, source) for key, source in _documents(citing) for each in citing[key]}
    return [found[each] for each in wanted if each in found]


def read_documents(keys: Iterable[str]) -> dict[str, document.Document]:
    return dict(_documents(keys))


def _documents(keys: Iterable[str]) -> Iterator[tuple[str, document.Document]]:
    """One that has no title is given its file's name, which learners never see."""
    by_shard: dict[str, list[str]] = defaultdict(list)
    names: dict[str, str] = {}
    for batch in bulk.batches(set(keys)):
        rows = list(Document.objects.filter(key__in=batch, hidden=False).values_list("key", "shard", "title"))
        for key, shard, _ in rows:
            by_shard[shard].append(key)
        untitled = Occurrence.objects.filter(document__in=[key for key, _, title in rows if not title], first=True)
        for key, *place in untitled.values_list("document", "file__name", "own_id"):
            names[key] = Occurrence.name_of(*place)
    for shard, wanted in by_shard.items():
        for key, found in _read(shard, wanted):
            yield key, replace(found, title=names[key]) if key in names else found


def _read(shard: str, keys: list[str]) -> Iterator[tuple[str, document.Document]]:
    try:
        yield from corpus_store().read(shard, keys).items()
    except FileNotFoundError:  # It has been rewritten since its row was read, as during a long export.
        for other in corpus_store().shards():
            with suppress(FileNotFoundError):
                yield from corpus_store().read(other, keys).items()


def history(claim: Claim) -> QuerySet[Event]:
    """The claim's changes of status, latest first. Each event's `change` says who or which iteration, and when."""
    events = Event.objects.visible().of(claim).exclude(before=F("after"))
    return events.select_related("change__user").order_by("-change__sequence", "-id")


def leaning_on(claim: Claim) -> QuerySet[Belief]:
    """The current beliefs that this claim helped to teach, or that follow from it."""
    return Belief.objects.current().filter(id__in=Reliance.objects.of(claim).values("belief"), ruling="")


def _quote(evidence: Evidence, source: document.Document) -> Quote:
    page = bisect_right(source.pages, evidence.sentence.start) if source.pages else None
    return Quote(evidence, source.excerpt(evidence.sentence), source.title, source.url, page)

"""The sentences that a claim shows, chosen from all that its readers cite."""

import numpy as np

from learners.arrays import Array, best_of, paired, rank_within, ranked
from learners.corpus.document import Span
from learners.corpus.index import Index
from learners.corpus.phrases import Spans
from learners.integration.reading import Read
from learners.outcome import Evidence, Stance
from learners.readers.base import Lesson, RelationLesson

MOST_EVIDENCE = 4


def best_evidence(read: Read, rows: Array) -> list[tuple[int, Evidence]]:
    """The best few sentences for each row, each once, whichever readers cite them."""
    lesson, stream = read.panel.lesson, read.panel.lesson.index.stream
    cited = {name: reading.cite(rows) for name, reading in read.panel.readings.items() if reading.cite}
    if not cited:
        return []
    row, place, merit = (np.concatenate([citations[column] for citations in cited.values()]) for column in range(3))
    patterns = [pattern for citations in cited.values() for pattern in citations.pattern]
    readers = [name for name, citations in cited.items() for _ in citations.pattern]
    subject, object_, stance = _locate(lesson, row, place)
    sentence = stream.sentence[subject.start]
    best = best_of(paired(row, sentence), merit)
    best = best[rank_within(row[best], merit[best]) < MOST_EVIDENCE]
    best = best[ranked(row[best], merit[best])]

    objects = stream.offsets(*object_.take(best)) if object_ else [None] * len(best)
    columns = (
        [stream.keys[document] for document in stream.document[sentence[best]].tolist()],
        _quoted(lesson.index, sentence[best]),
        stream.offsets(*subject.take(best)),
        objects,
        [readers[at] for at in best.tolist()],
        [patterns[at] for at in best.tolist()],
        [list(Stance)[at] for at in stance[best].tolist()],
    )
    return list(zip(row[best].tolist(), map(Evidence, *columns), strict=True))


def _quoted(index: Index, sentences: Array) -> list[Span]:
    """A title that only names its topic says nothing without the gloss under it."""
    stream, opens = index.stream, index.stream.opens[sentences]
    quoted = stream.sentence_offsets(opens)
    bare = np.flatnonzero((stream.start[opens] < 0) & (index.topic[stream.document[sentences]] >= 0))
    for at, gloss in zip(bare.tolist(), stream.sentence_offsets(stream.opens[sentences[bare] + 1]), strict=True):
        quoted[at] = Span(quoted[at].start, gloss.end)
    return quoted


def _locate(lesson: Lesson, row: Array, place: Array) -> tuple[Spans, Spans | None, Array]:
    """The subject's and the object's tokens at each cited place, and its place in `Stance`."""
    if not isinstance(lesson, RelationLesson):
        return lesson.index.mentions.spans.take(place), None, np.zeros(len(place), int)
    occasions, rows, mentions, ids = lesson.occasions, lesson.rows, lesson.index.mentions, lesson.index.concepts.ids
    none = np.zeros(len(rows), int)
    flipped = np.append(occasions.flipped, none)[place]
    if lesson.relation.symmetric:
        pairs = zip(lesson.subject[row].tolist(), lesson.object[row].tolist(), strict=True)
        leader = np.append(occasions.leader, mentions.concept[rows.subject])[place]
        flipped = (leader != lesson.subject[row]) != np.array([ids[o] < ids[s] for s, o in pairs], bool)
    first = np.hstack([occasions.first, mentions.spans.take(rows.subject)])[:, place]
    second = np.hstack([occasions.second, mentions.spans.take(rows.object)])[:, place]
    subject, object_ = Spans(*np.where(flipped, second, first)), Spans(*np.where(flipped, first, second))
    return subject, object_, np.append(lesson.stances.hedges + 2 * lesson.stances.denies, none)[place]

"""What each document is about: the thing that its title names and its first sentence says again, or glosses."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, best_of, covered, find, ranges
from learners.corpus.glosses import glossed, glosses_under
from learners.corpus.keys import LONGEST_NAME, name_keys
from learners.corpus.lexicon import CONTENT, NOUNS, Tag, among
from learners.corpus.parse import Mark
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream

OPENING = 14  # tokens; a topic starts among the first of its document
NAMED_FIRST = 2  # tokens; a sentence that names its topic so early is no gloss of it


class Topics(NamedTuple):
    """A row for each document that has a topic."""

    document: Array
    said: Spans
    """The topic in the first sentence: "Glenn Theodore Seaborg". Over a gloss, the title."""
    titled: Spans
    """The topic as the title has it: "Glenn Seaborg". Where they differ only in case or number, the same as `said`."""
    qualifier: Spans
    """What the title adds after a comma or in brackets; perhaps empty."""
    gloss: Array
    """The first token of the title's gloss, or -1."""


def find_topics(stream: Stream) -> Topics:
    documents = np.arange(len(stream.keys))
    opening = np.searchsorted(stream.document, documents)
    first = _first_of_body(stream, documents)
    has_text = stream.document[first] == documents
    title = stream.opens[opening] + 1
    title_end = np.where(first == opening + 1, stream.opens[np.minimum(opening + 1, len(stream.opens) - 1)], title)
    title += stream.says("the", title) & (title_end > title + 1)
    breaks = np.flatnonzero(among(stream.tag, Tag.COMMA, Tag.OPEN, Tag.START))
    core = Spans(title, np.minimum(breaks[np.searchsorted(breaks, title)], title_end))
    body = Spans(stream.opens[first] + 1, stream.opens[np.minimum(first + 1, len(stream.opens) - 1)])

    start, end = np.zeros(len(documents), int), np.zeros(len(documents), int)
    owner, found = _subjects(stream, body, core, has_text)
    start[owner], end[owner] = found
    titled = Spans(np.where(core.end > core.start, core.start, start), np.where(core.end > core.start, core.end, end))
    owner, found = _repeats(
        stream, body, core, has_text & (core.end > core.start) & (core.end - core.start <= LONGEST_NAME)
    )
    part_of_subject = (start[owner] <= found.start) & (end[owner] >= found.end) & stream.is_(end[owner] - 1, Tag.NAME)
    titled.start[owner], titled.end[owner] = found
    whole = owner[~part_of_subject]
    start[whole], end[whole] = found.start[~part_of_subject], found.end[~part_of_subject]

    gloss = glosses_under(stream, core, first)
    gloss[(end > start) & (start <= gloss + NAMED_FIRST)] = -1
    entry = gloss >= 0
    start[entry], end[entry] = titled.start[entry], titled.end[entry] = core.take(entry)

    kept = np.flatnonzero((end > start) & (titled.end - titled.start <= LONGEST_NAME))
    qualifier = Spans(np.minimum(core.end + 1, title_end), title_end - stream.is_(title_end - 1, Tag.CLOSE))
    return Topics(kept, Spans(start, end).take(kept), titled.take(kept), qualifier.take(kept), gloss[kept])


def _first_of_body(stream: Stream, documents: Array) -> Array:
    prose = np.flatnonzero((stream.start[stream.opens] >= 0) & ~stream.has(Mark.CELL, stream.opens))
    return prose[np.searchsorted(stream.document[prose], documents)]


def _repeats(stream: Stream, body: Spans, core: Spans, usable: Array) -> tuple[Array, Spans]:
    """The first place where the opening sentence says the title, as a phrase and not as a repeated headline."""
    size = core.end - core.start
    start, owner = ranges(body.start, np.clip(body.end - body.start - size - 1, 0, OPENING) * usable)
    spans = Spans(start, start + size[owner])
    same = name_keys(stream, spans, loose=True) == name_keys(stream, core, loose=True)[owner]
    same &= ~stream.has(Mark.ASIDE, start) & ~stream.is_(start, Tag.NUMBER)
    same &= (size[owner] > 1) | stream.is_(start, *CONTENT)
    chosen = np.flatnonzero(same)[best_of(owner[same])]
    return owner[chosen], spans.take(chosen)


def _subjects(stream: Stream, body: Spans, core: Spans, usable: Array) -> tuple[Array, Spans]:
    """The phrase that an opening sentence defines, if it has most of the title's words or there is no title."""
    documents = np.flatnonzero(usable)
    opener = stream.skip(body.start[documents], Tag.ARTICLE)
    phrases = stream.phrases
    owner = find(opener, phrases.start)
    untitled = (core.end <= core.start)[documents]
    defined = stream.is_(phrases.end, Tag.BE) & stream.is_(phrases.end + 1, Tag.ARTICLE)
    defined[owner >= 0] |= glossed(stream, phrases.end[owner >= 0])
    named = stream.is_(phrases.end, Tag.BE, Tag.COMMA) & stream.is_(phrases.end - 1, Tag.NAME)
    fitting = np.flatnonzero((owner >= 0) & np.where(np.append(untitled, False)[owner], defined, named))
    chosen = fitting[best_of(owner[fitting], phrases.end[fitting])]
    documents, spans = documents[owner[chosen]], phrases.take(chosen)

    size, forms = (core.end - core.start)[documents], len(stream.lemmas.forms)
    title_at, title_owner = ranges(core.start[documents], np.maximum(size, 0))
    said_at, said_owner = ranges(spans.start, spans.end - spans.start)
    folded = stream.lemmas.folded
    shared = np.isin(
        title_owner * np.int64(forms) + folded[stream.word[title_at]],
        said_owner * np.int64(forms) + folded[stream.word[said_at]],
    )
    common = np.bincount(title_owner, stream.is_(title_at, *NOUNS, Tag.PREPOSITION, Tag.NUMBER) & ~shared, len(size))
    alike = (2 * np.bincount(title_owner, shared, len(size)) >= size) & (common == 0)
    return documents[alike], spans.take(alike)


def without_overlaps(size: int, phrases: Spans, topics: Spans) -> Array:
    """Which phrases lie clear of the topics, which are read whole."""
    inside = covered(size, *topics)
    return ~(inside[phrases.start] | inside[phrases.end - 1])

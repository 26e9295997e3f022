"""Glosses: the verbless definitions of glossaries and catalogues, as in "ibuprofen: a medicine that eases pain"."""

import numpy as np

from learners.arrays import Array, last_true, ranges
from learners.corpus.lexicon import NOMINALS, Tag
from learners.corpus.parse import Mark
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream

DASHES = ": - – —"
OPENERS = "a an any A An Any"
LONGEST_HEADWORD = 6  # tokens; a longer title is a headline
LONGEST_PREAMBLE = 12  # tokens of pronunciation


def glosses_under(stream: Stream, titles: Spans, first: Array) -> Array:
    """Where the gloss of each title starts, or -1. `first` are the sentences that follow the titles."""
    opens = stream.opens[first]
    numbered = stream.is_(opens + 1, Tag.NUMBER) & stream.is_(opens + 2, Tag.STOP) & stream.is_(opens + 3, Tag.START)
    first = np.minimum(first + numbered, len(stream.opens) - 2)
    start = stream.skip(stream.opens[first] + 1, Tag.MARK, most=LONGEST_PREAMBLE)
    end, document = stream.opens[first + 1], stream.document[first]

    # With no article, a line is more often a heading or a byline, unless it ends in a full stop or is all there is.
    whole = (stream.document[first + 1] != document) | stream.is_(end - 1, Tag.STOP, Tag.CLOSE)
    bare = stream.is_(start, *NOMINALS, Tag.NUMBER) & whole & ~stream.says(f"{DASHES} • *", start - 1)
    size = titles.end - titles.start
    fits = stream.says(f"{OPENERS} the The one", start) | bare
    fits &= (size > 0) & (size <= LONGEST_HEADWORD) & (document == stream.document[stream.sentence[titles.start]])
    at, owner = ranges(titles.start, size * fits)
    fits[owner[stream.is_(at, Tag.RELATIVE, Tag.PRONOUN, Tag.STOP, Tag.SUFFIX) | stream.says(":", at)]] = False
    fits &= ~stream.is_(titles.start, Tag.PREPOSITION)
    fits[fits] = verbless(stream, start[fits]) & verbless(stream, titles.start[fits])
    return np.where(fits, start, -1)


def glossed(stream: Stream, ends: Array) -> Array:
    """Whether a colon or a dash and a gloss follow each of some phrases. In a title, what follows is a subtitle."""
    found = stream.says(DASHES, ends) & stream.says(OPENERS, ends + 1) & (stream.start[ends] >= 0)
    found &= stream.start[ends + 1] > stream.start[ends] + 1
    found &= ~(stream.vocabulary.matching(r"^\p{Lu}{4,}$") & stream.vocabulary["known"])[
        stream.word[ends - 1]
    ]  # "CASE:"
    found[found] = verbless(stream, ends[found] + 1)
    return found


def verbless(stream: Stream, starts: Array) -> Array:
    """Whether from each start to a semicolon or the sentence's end, every finite verb has a "that" or "which"."""
    at, owner = ranges(starts, stream.opens[stream.sentence[starts] + 1] - starts)
    vocabulary, word = stream.vocabulary, stream.word[at]
    before = stream.skip(at - 1, Tag.ADVERB, step=-1)
    takes_object = stream.is_(at + 1, Tag.ARTICLE, Tag.PRONOUN, Tag.NUMBER, Tag.RELATIVE, *NOMINALS)
    takes_object &= ~stream.is_(before, Tag.ADJECTIVE, Tag.COMMA)
    past = (
        (vocabulary["preterite"][word] | takes_object) & ~stream.says("by", at + 1) & ~stream.says("called named", at)
    )
    finite = stream.is_(at, Tag.BE, Tag.AUXILIARY) & ~stream.says("be been being having", at)
    finite |= stream.is_(at, Tag.PAST) & past
    finite |= stream.is_(at, Tag.VERB) & (vocabulary.matching("[^s]s$")[word] | stream.is_(before, Tag.PLURAL))
    finite &= stream.is_(before, *NOMINALS, Tag.NUMBER, Tag.PRONOUN, Tag.RELATIVE, Tag.COMMA, Tag.PAST, Tag.MARK)
    finite |= stream.says("?", at)

    def so_far(steps: Array) -> Array:
        total = np.cumsum(steps)
        return total - (total - steps)[last_true(at == starts[owner])]

    read = (so_far(stream.says(";", at)) == 0) & ~stream.has(Mark.ASIDE, at)
    main = read & (so_far(finite.astype(int) - stream.is_(at, Tag.RELATIVE)) > 0)
    return np.bincount(owner[main], minlength=len(starts)) == 0

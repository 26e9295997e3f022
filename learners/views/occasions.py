"""Occasions: the places where one sentence holds two concepts that a relation might join, and the words around them.

A list counts as one argument, so "borders A, B and C" reads the same for C as for A. In a document about something,
a sentence that names no such thing is about the topic: "The capital is Lima".
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from learners.arrays import Array, Matrix, best_of, distinct, encode, find, paired, ranges, rank_within, tally, unpaired
from learners.concepts.catalogue import Mentions
from learners.corpus.index import Index
from learners.corpus.keys import STEP
from learners.corpus.lexicon import Tag
from learners.corpus.parse import Mark
from learners.corpus.phrases import TITLES, Spans
from learners.views.adjectives import places_meant

LONGEST_GAP = 24  # tokens between the two
MOST_OCCASIONS = 40  # of one pair; the nearest are kept
MOST_PARTNERS = 30  # later mentions in a sentence that one is paired with
FEATURES = 2**18


class Slot(IntEnum):
    """What stands in a gap in place of a word: a thing that could be one of the arguments, or any other name."""

    LIKE_FIRST = -1
    LIKE_SECOND = -2
    NAME = -3


@dataclass(frozen=True, eq=False)
class Occasions:
    index: Index
    subject: Array
    object: Array
    """The distinct pairs of concepts, in order."""
    pair: Array
    first: Spans
    """The earlier mention; empty where the topic goes without saying."""
    second: Spans
    leader: Array
    """The concept of the earlier mention."""
    flipped: Array
    """Whether the subject comes second."""
    left: Array
    right: Array
    """The tokens just outside both arguments and their lists."""
    gap: Spans
    listed: Array
    """Whether the two are items of one list."""
    typed: tuple[Array, Array]
    """The tokens that lie in a mention that could be the subject, and the object."""

    def __len__(self) -> int:
        return len(self.pair)

    @cached_property
    def implicit(self) -> Array:
        return self.first.start == self.first.end

    @cached_property
    def reversible(self) -> Array:
        """Whether the second mention could be either argument, so that only the wording gives the direction."""
        return (find(self.typed[0], self.second.start) >= 0) & (find(self.typed[1], self.second.start) >= 0)

    @cached_property
    def between(self) -> tuple[Array, Array, Array]:
        """The telling tokens of each gap: their occasion, their place, and their singular form or their `Slot`."""
        stream = self.index.stream
        at, occasion = ranges(self.gap.start, self.gap.end - self.gap.start)
        as_subject, as_object = (find(tokens, at) >= 0 for tokens in self.typed)
        flipped = self.flipped[occasion]
        named = stream.is_(at, Tag.NAME, Tag.SYMBOL) & ~stream.says(TITLES, at)
        form = np.select(
            [np.where(flipped, as_subject, as_object), np.where(flipped, as_object, as_subject), named],
            [Slot.LIKE_SECOND, Slot.LIKE_FIRST, Slot.NAME],
            stream.lemmas.singular[stream.word[at]],
        )
        # A name counts once, and not at all where it only modifies a noun: "a French city".
        inner = (form < 0) & stream.has(Mark.JOINED, at + 1)
        kept = ~inner & ~stream.is_(at, Tag.ARTICLE, Tag.NUMBER)
        return occasion[kept], at[kept], form[kept]

    @cached_property
    def pattern(self) -> Array:
        """A key for the order of the arguments and the words between them, less modifiers."""
        occasion, at, form = self.between
        core = ~self.index.stream.is_(at, Tag.ADJECTIVE, Tag.ADVERB, Tag.QUANTIFIER)
        occasion, form = occasion[core], form[core]
        place = np.arange(len(occasion)) - np.searchsorted(occasion, occasion)
        key = (self.flipped + 2 * self.implicit).astype(np.uint64)
        np.add.at(key, occasion, self._hash(form) * (2 * place.astype(np.uint64) + np.uint64(1)))
        # Where nothing between them tells, the two words before them may: "the capital of _ is _".
        lexical = np.bincount(
            occasion,
            self.index.stream.is_(at[core], Tag.NOUN, Tag.PLURAL, Tag.VERB, Tag.PAST, Tag.GERUND, Tag.SUFFIX),
            len(self),
        )
        return key + (lexical == 0) * (self._word(self.left) * STEP + self._word(self.earlier)) * STEP

    def pattern_text(self, occasion: int) -> str:
        stream = self.index.stream
        _, at, form = (
            column[slice(*np.searchsorted(self.between[0], [occasion, occasion + 1]))] for column in self.between
        )
        core = ~stream.is_(at, Tag.ADJECTIVE, Tag.ADVERB, Tag.QUANTIFIER)
        words = [
            "…" if slot < 0 else stream.vocabulary.words[int(stream.word[token])]
            for token, slot in zip(at[core], form[core], strict=True)
        ]
        lexical = stream.is_(at[core], Tag.NOUN, Tag.PLURAL, Tag.VERB, Tag.PAST, Tag.GERUND, Tag.SUFFIX).any()
        before = (
            []
            if lexical
            else [
                stream.vocabulary.words[int(stream.word[token])]
                for token in (self.earlier[occasion], self.left[occasion])
            ]
        )
        first, second = ("{object}", "{subject}") if self.flipped[occasion] else ("{subject}", "{object}")
        return (
            " ".join([*before, f"({first})" if self.implicit[occasion] else first, *words, second])
            .replace(" ,", ",")
            .replace(" -", "-")
            .replace(" 's", "'s")
            .strip()
        )

    @cached_property
    def features(self) -> Matrix:
        """Hashed: the words and word pairs between the arguments, the words around them, and how far apart they are."""
        occasion, _, form = self.between
        each, word = np.arange(len(self)), self._hash(form)
        count = np.bincount(occasion, minlength=len(self))
        opens, closes = np.diff(occasion, prepend=-1) != 0, np.diff(occasion, append=-1) != 0
        order = (self.flipped + 2 * self.implicit).astype(np.uint64)
        anaphor = self.index.stream.is_(self.first.start, Tag.PRONOUN, Tag.ARTICLE) & ~self.implicit
        kinds = [
            (occasion, word),
            (occasion, word + order[occasion]),
            (occasion[~opens], (word[~opens] * STEP + word[~closes]) + order[occasion[~opens]]),
            (occasion[opens], word[opens] + order[occasion[opens]]),
            (occasion[closes], word[closes] + order[occasion[closes]]),
            (each, self.pattern),
            (each, self._word(self.left) + order),
            (each, self._word(self.earlier) + order),
            (each, self._word(self.right) + order),
            (each, np.ceil(2 * np.log1p(count)).astype(np.uint64) * STEP + order),
            (each, (self.listed + 2 * anaphor).astype(np.uint64)),
        ]
        rows = np.concatenate([rows for rows, _ in kinds])
        keys = np.concatenate([(keys + np.uint64(number * 7919)) * STEP for number, (_, keys) in enumerate(kinds)])
        features = tally(rows, keys >> np.uint64(46), (len(self), FEATURES))
        features.data[:] = 1
        return features

    @cached_property
    def earlier(self) -> Array:
        stream = self.index.stream
        return np.where(stream.is_(self.left, Tag.START), self.left, stream.skip(self.left - 1, Tag.ARTICLE, step=-1))

    def _word(self, at: Array) -> Array:
        stream = self.index.stream
        return self._hash(
            np.where(stream.is_(at, Tag.NAME, Tag.NUMBER), Slot.NAME, stream.lemmas.singular[stream.word[at]])
        )

    def _hash(self, form: Array) -> Array:
        return np.where(form < 0, (-form).astype(np.uint64) * STEP, self.index.stream.lemmas.hashes[form])


def find_occasions(index: Index, subjects: Array, objects: Array, *, symmetric: bool) -> Occasions:
    """`subjects` and `objects` say how likely each concept is to be of the argument's category; zero if not at all."""
    stream, chunks = index.stream, index.chunks
    fit, place = np.maximum(subjects, objects), index.view(places_meant)
    meant = np.where((fit == 0) & (place >= 0), place, np.arange(len(index), dtype=np.int32))
    fit = fit[meant]
    typed = index.prose[(fit > 0)[index.view(_concepts_in_prose)]]
    # Of mentions that end together, as "renal failure" and "failure" do, the likeliest stands for all.
    typed = typed[
        best_of(
            index.mentions.end[typed], np.round(fit[index.mentions.concept[typed]], 1), -index.mentions.start[typed]
        )
    ]
    mentions = index.mentions.take(typed)
    # An adjective stands for its place only in "the Russian president", just before the other argument.
    definite = stream.has(Mark.JOINED, mentions.end) & ~stream.says("a an", mentions.start - 1)
    definite &= ~stream.is_(mentions.end, Tag.PLURAL, Tag.ADJECTIVE)
    adjective = meant[mentions.concept] != mentions.concept
    modifying = mentions.start[adjective]
    mentions = replace(mentions, concept=meant[mentions.concept]).take(~adjective | definite)
    mentions = _with_topics(index, mentions, subjects > 0, objects > 0)
    can_be = subjects[mentions.concept] > 0, objects[mentions.concept] > 0

    each = np.arange(len(mentions))
    second, first = ranges(
        each + 1,
        np.minimum(np.searchsorted(mentions.sentence, mentions.sentence, side="right") - each - 1, MOST_PARTNERS),
    )
    forward, backward = can_be[0][first] & can_be[1][second], can_be[1][first] & can_be[0][second]
    if symmetric:
        forward, backward = forward | backward, np.zeros_like(backward)
    flipped = np.repeat([False, True], [forward.sum(), backward.sum()])
    first, second = np.append(first[forward], first[backward]), np.append(second[forward], second[backward])

    chunk = mentions.chunk
    heads = (chunk >= 0) & ~mentions.anaphor & (chunks.end[chunk] == mentions.end)
    heads &= ~stream.says(TITLES, mentions.start - 1)
    own = Spans(np.where(heads, np.minimum(chunks.start[chunk], mentions.start), mentions.start), mentions.end)
    whole = Spans(
        np.where(heads, chunks.start[chunks.first[chunk]], own.start),
        np.where(heads, chunks.end[chunks.last[chunk]], own.end),
    )
    listed = heads[first] & heads[second] & (chunks.first[chunk[first]] == chunks.first[chunk[second]])
    overlapping = whole.end[first] > whole.start[second]
    gap = Spans(
        np.where(overlapping, own.end[first], whole.end[first]),
        np.where(overlapping, np.maximum(own.start[second], own.end[first]), whole.start[second]),
    )
    aside = stream.has(Mark.ASIDE, mentions.start) & ~mentions.anaphor
    apart = aside[first] != aside[second]
    bracketed = (
        apart
        & stream.is_(whole.start[second] - 1, Tag.OPEN)
        & (stream.start[whole.start[second]] - stream.start[own.end[first] - 1] - stream.width[own.end[first] - 1] == 2)
    )
    gap = Spans(np.where(bracketed, gap.end - 1, gap.start), gap.end)
    usable = (
        (gap.end - gap.start <= LONGEST_GAP) & (~apart | bracketed) & (mentions.end[first] <= mentions.start[second])
    )
    usable &= ~np.isin(mentions.start[second], modifying) & (
        ~np.isin(mentions.start[first], modifying) | (gap.end - gap.start <= 4)
    )
    usable &= (mentions.concept[first] != mentions.concept[second]) & (~listed | (chunk[second] == chunk[first] + 1))

    subject, object_ = (
        mentions.concept[np.where(flipped, second, first)],
        mentions.concept[np.where(flipped, first, second)],
    )
    key = paired(np.minimum(subject, object_), np.maximum(subject, object_)) if symmetric else paired(subject, object_)
    kept = np.flatnonzero(usable)
    kept = kept[rank_within(key[kept], ~listed[kept], (gap.start - gap.end)[kept] // 8, -first[kept]) < MOST_OCCASIONS]
    first, second = first[kept], second[kept]
    pairs, pair = encode(key[kept])
    told = [able & ~mentions.anaphor for able in can_be]
    as_subject, as_object = (distinct(ranges(mentions.start[t], (mentions.end - mentions.start)[t])[0]) for t in told)
    return Occasions(
        index,
        *unpaired(pairs),
        pair,
        mentions.spans.take(first),
        mentions.spans.take(second),
        mentions.concept[first],
        flipped[kept],
        left=stream.skip(whole.start[first] - 1, Tag.ARTICLE, step=-1),
        right=whole.end[second],
        gap=gap.take(kept),
        listed=listed[kept],
        typed=(as_subject, as_object),
    )


def _concepts_in_prose(index: Index) -> Array:
    return index.mentions.concept[index.prose]


def _with_topics(index: Index, mentions: Mentions, subjects: Array, objects: Array) -> Mentions:
    """Add an empty mention of the topic to each sentence that names nothing of the topic's own category."""
    stream = index.stream
    sentences, sentence = encode(mentions.sentence)
    topic = index.topic[stream.document[sentences]]
    unsaid = np.zeros(len(sentences), bool)
    for typed in (subjects, objects):
        unsaid |= (topic >= 0) & typed[topic] & (np.bincount(sentence, typed[mentions.concept], len(sentences)) == 0)
    start = stream.opens[sentences[unsaid]] + 1
    added = Mentions(start, start, topic[unsaid], np.full(len(start), -1), sentences[unsaid], np.ones(len(start), bool))
    every = Mentions(
        *(np.append(more, own) for more, own in zip(vars(added).values(), vars(mentions).values(), strict=True))
    )
    return every.take(np.argsort(every.end, kind="stable"))

"""Names that mean the same: first within one document, and then, where documents agree, everywhere.

"Johnson" means whichever Johnson its document has named, and "ARF" what its document defined. Only a short name that
nearly always turns out to mean the same thing is merged with it, so an ambiguous one never joins two concepts.
"""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, best_of, count_pairs, distinct, encode, find, lookup, paired, unpaired
from learners.concepts.known import Known
from learners.concepts.names import Names, ordinary_words
from learners.corpus.abbreviations import Abbreviations
from learners.corpus.keys import name_keys
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans
from learners.corpus.topics import Topics

COMPANY_FORMS = (
    "Inc Inc. Corp Corp. Corporation Co Co. Ltd Ltd. Limited Plc plc PLC LLC AG SA S.A. NV GmbH SpA Incorporated"
)
ACCOMPANIED = 0.25  # a short name is short for something if a longer one stands beside it in this share of documents
ACCOMPANIED_BY_TOPIC = 0.1  # the same, where a document is about the longer name and none about the short one
AGREED = 0.8  # the share of those documents that must agree on the longer name, for a merge
WELL_KNOWN = 10  # mentions
STRAY_CASE = 0.2  # a spelling this much rarer than the same word's other case is a slip


class Links(NamedTuple):
    """In a document, a short name stands for a long one."""

    document: Array
    short: Array
    long: Array

    def take(self, which: Array) -> "Links":
        return Links(*(column[which] for column in self))


class Synonyms(NamedTuple):
    canonical: Array
    """For each name, the name that it merges into; itself, if none."""
    meaning: Array
    """For each mention, the canonical name that it stands for."""


def find_synonyms(
    names: Names, topics: Topics, abbreviations: Abbreviations, same: Array, apart: Array, known: Known
) -> Synonyms:
    """`same` and `apart` are people's word on pairs of names. In `same`, the second merges into the first.

    A name that is `known` to mean a concept merges as it did before, and no further.
    """
    stream = names.chunks.stream
    said, titled = names.of(topics.said), names.of(topics.titled)
    is_topic = np.bincount(titled[np.isin(topics.said.end - 1, names.definitions.thing)], minlength=len(names)) > 0
    forbidden = distinct(np.append(paired(*apart.T), paired(*apart.T[::-1])))
    settled, before = known.concept >= 0, find(names.keys, known.canonical)
    canonical = np.where(settled & (before >= 0), before, np.arange(len(names)))

    def merge(source: Array, target: Array) -> None:
        allowed = (target >= 0) & (canonical[source] == source) & (find(forbidden, paired(source, target)) < 0)
        allowed &= ~settled[source]
        source, target = source[allowed], canonical[target[allowed]]
        moves = np.zeros(len(names), bool)
        moves[source] = True
        steady = ~moves[target]
        canonical[source[steady]] = target[steady]
        canonical[:] = canonical[canonical]

    merge(*_stray_cases(names, topics, is_topic))
    fuller = (
        topics.said.end - topics.said.start >= np.maximum(topics.titled.end - topics.titled.start, 2)
    ) & ~is_topic[said]
    merge(*_unanimous(said[fuller], titled[fuller]))
    merge(*_companies(names, canonical, is_topic))

    present = distinct(paired(names.document, canonical[names.name]))
    spread = np.bincount(unpaired(present)[1], minlength=len(names))
    defined = Links(
        stream.document[stream.sentence[abbreviations.short.start]],
        *(canonical[names.of(side)] for side in abbreviations),
    )
    topical = Links(topics.document, canonical[said], canonical[titled])
    ordinary = ordinary_words(stream)
    shortened, dominant = _short_forms(names, canonical, ordinary, present, spread, topical)
    links = Links(*(np.concatenate(column) for column in zip(topical, defined, shortened, strict=True)))
    links = links.take(find(forbidden, paired(links.short, links.long)) < 0)
    links = links.take(best_of(paired(links.document, links.short)))
    local = lookup(
        paired(links.document, links.short),
        links.long,
        paired(names.document, canonical[names.name]),
        canonical[names.name],
    )

    short, long, documents = count_pairs(links.short, links.long)
    linked = np.bincount(short, documents, len(names))
    needed = np.where(is_topic[long], ACCOMPANIED_BY_TOPIC, ACCOMPANIED) * spread[short]
    agreed = (documents >= AGREED * linked[short]) & (documents >= needed) & ~is_topic[short]
    agreed &= dominant[long] | (find(distinct(defined.short), short) >= 0)
    agreed &= ~ordinary[stream.word[names.example.start[short]]]
    agreed &= (documents >= 2) | (documents == spread[short])
    agreed &= (stream.width[names.example.start[short]] > 2) | (documents == spread[short])
    merge(short[agreed], long[agreed])
    merge(*_initials(names, canonical))
    for kept, other in same:
        canonical[canonical == canonical[other]] = canonical[kept]
    return Synonyms(canonical, canonical[local])


def _unanimous(source: Array, target: Array) -> tuple[Array, Array]:
    source, target, _ = count_pairs(source, target)
    only = np.bincount(source)[source] == 1
    return source[only], target[only]


def _stray_cases(names: Names, topics: Topics, is_topic: Array) -> tuple[Array, Array]:
    """ "Oxygen" in mid-sentence is oxygen, and "christianity" is Christianity; but "Turkey" is not turkey."""
    stream, example = names.chunks.stream, names.example
    upper = np.flatnonzero(
        (example.end - example.start == 1)
        & stream.vocabulary.matching(r"^\p{Lu}\p{Ll}")[stream.word[example.start]]
        & (names.counts > 0)
    )
    lower = find(names.keys, name_keys(stream, example.take(upper), loose=True))
    upper, lower = upper[lower >= 0], lower[lower >= 0]
    word = stream.word[example.start[upper]]
    counted = np.zeros(len(names), bool)
    counted[names.of(topics.titled)[stream.says("a an", topics.said.start - 1)]] = True
    down = (
        (names.counts[upper] <= STRAY_CASE * names.counts[lower])
        & ~is_topic[upper]
        & ~stream.vocabulary["proper"][word]
    )
    down |= counted[upper] & (names.counts[lower] >= STRAY_CASE * names.counts[upper])
    down |= (
        is_topic[upper]
        & ~is_topic[lower]
        & ~stream.vocabulary["proper"][word]
        & (names.counts[upper] <= names.counts[lower])
        & ~stream.vocabulary["known"][word]
    )
    up = (
        (names.counts[lower] <= STRAY_CASE * names.counts[upper])
        & ~is_topic[lower]
        & ~stream.vocabulary["known"][word]
        & ~down
    )
    return np.append(upper[down], lower[up]), np.append(lower[down], upper[up])


def _companies(names: Names, canonical: Array, is_topic: Array) -> tuple[Array, Array]:
    """ "Texaco Inc" is Texaco, unless the bare name is much better known, and so may be something else."""
    stream, example = names.chunks.stream, names.example
    full = np.flatnonzero(
        stream.says(COMPANY_FORMS, example.end - 1) & (example.end - example.start > 1) & (names.counts > 0)
    )
    bare = names.of(Spans(example.start[full], example.end[full] - 1))
    one_word = example.end[full] - example.start[full] == 2
    doubtful = (is_topic[full] & is_topic[bare]) | (
        one_word & ((names.counts[bare] > 50 * names.counts[full]) | (canonical[bare] != bare))
    )
    return full[~doubtful], bare[~doubtful]


def _initials(names: Names, canonical: Array) -> tuple[Array, Array]:
    """ "US", "U.S." and "USA", which no text troubles to define: the initials of a name that is better known still."""
    stream = names.chunks.stream
    known = np.flatnonzero(names.counts >= WELL_KNOWN)
    text = stream.texts(names.example.take(known))
    is_short = text.str.contains(r"^(\p{Lu}\.?){2,5}$").to_numpy()
    is_long = text.str.contains(r"^\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+| of| the| and)* \p{Lu}\p{Ll}+$").to_numpy()
    letters = encode(text.str.replace_all(r"\P{Lu}", "").hash().to_numpy())[1]
    meant = canonical[known]
    counts = np.bincount(canonical, names.counts)[meant] * is_long
    best = best_of(letters, counts)[letters]
    rivals = np.bincount(letters, counts * (meant != meant[best]))[letters]
    sure = is_short & (counts[best] >= names.counts[known]) & (rivals <= (1 - AGREED) / 2 * counts[best])
    # Documents that use the initials must often use the name too.
    pairs = distinct(paired(names.document, canonical[names.name]))
    document, name = unpaired(pairs)
    target = lookup(known[sure], meant[best][sure], name)
    together = np.bincount(
        name, (target >= 0) & (find(pairs, paired(document, np.maximum(target, 0))) >= 0), len(names)
    )
    sure &= together[known] >= ACCOMPANIED_BY_TOPIC * np.maximum(np.bincount(name, minlength=len(names))[known], 1)
    return known[sure], meant[best][sure]


def _short_forms(
    names: Names, canonical: Array, ordinary: Array, present: Array, spread: Array, topical: Links
) -> tuple[Links, Array]:
    """One word for a longer name in the same document: "Mozart", "Thames" for "River Thames", "Galileo".

    Also which long names have no serious rival for their short form anywhere in the corpus.
    """
    stream, example = names.chunks.stream, names.example
    long = np.flatnonzero(
        (example.end - example.start > 1)
        & stream.is_(example.end - 1, Tag.NAME)
        & stream.is_(example.start, Tag.NAME)
        & names.firm
        & (names.counts > 0)
    )
    start, end = example.take(long)
    end = end - (stream.says("Jr. Jr Sr. Sr", end - 1) & (end - start > 2))
    first, last = stream.word[start], stream.word[end - 1]
    unbroken = stream.skip(start, Tag.NAME, most=9) >= end

    # Both take "the" or neither: "the Thames" is "the River Thames", but "Ohio" is not "the Ohio River".
    articled = np.bincount(names.name, stream.says("the", names.spans.start - 1), len(names)) > 0.5 * names.counts
    by_last, by_first = names.of(Spans(end - 1, end)), names.of(Spans(start, start + 1))
    generic_first = (
        ordinary[first] & (stream.vocabulary["tag"][first] == Tag.NOUN) & (end - start == 2) & ~ordinary[last]
    )
    generic_last = ordinary[last] & (end - start == 2) & ~ordinary[first]
    surname = ~ordinary[first] & ~articled[long] & ~articled[by_last] & unbroken
    surname &= stream.vocabulary.matching(r"\p{Ll}")[last]  # "MS-DOS" is nobody's surname.
    ends = (by_last >= 0) & (surname | (generic_first & articled[long] & articled[by_last]))
    begins = (by_first >= 0) & generic_last & articled[long] & articled[by_first]
    begins |= (
        (by_first >= 0)
        & ~ordinary[first]
        & stream.vocabulary.matching(r"\p{Ll}|^[IVX]+$")[last]
        & unbroken
        & (spread[canonical[by_first]] > spread[canonical[long]])
        & ~articled[long]
        & ~articled[by_first]
        & _only_extension(by_first, names.counts[long], len(names))
        & (ordinary[last] == stream.says("Group Holdings Company Airlines Airways Motors", end - 1))
    )

    options, dominant = [], np.zeros(len(names), bool)
    document, name = unpaired(present)
    for usable, short in ((ends, by_last), (begins, by_first)):
        shorter = np.full(len(names), -1)
        shorter[canonical[long[usable]]] = canonical[short[usable]]
        dominant |= (shorter >= 0) & _only_extension(shorter, spread, len(names))
        found = np.flatnonzero((shorter[name] >= 0) & (shorter[name] != name))
        found = found[find(present, paired(document[found], shorter[name[found]])) >= 0]
        options.append((document[found], shorter[name[found]], name[found]))
    links = Links(*(np.concatenate(column) for column in zip(*options, strict=True)))

    slots, slot = encode(paired(links.document, links.short))
    topic = lookup(topical.document, topical.long, links.document) == links.long
    accompanied = np.bincount(unpaired(slots)[1], minlength=len(names)) >= ACCOMPANIED_BY_TOPIC * spread
    return links.take(topic | ((np.bincount(slot)[slot] == 1) & accompanied[links.short])), dominant


def _only_extension(short: Array, counts: Array, size: int) -> Array:
    """Which long names make up nearly all the mentions of the names with their short form."""
    return counts >= AGREED * np.bincount(short % size, counts, size)[short]

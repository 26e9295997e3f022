"""How plainly an occasion says a relation: in the relation's own words, in their order, and with little else."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, count_pairs, ranges, shifted
from learners.corpus.index import Index
from learners.corpus.lemmas import stemmed
from learners.corpus.lexicon import CONTENT, NOUNS, Tag, among, describe
from learners.corpus.parse import Mark
from learners.corpus.phrases import MONTHS
from learners.ontology import Category, Ontology, Relation, words_of
from learners.views.occasions import Occasions, Slot

EVIDENCE = (3.5, 2.5, 1.0)  # for an occasion with no other noun or verb, with one, and with two
PLAIN = 3.0  # a pair that is said so plainly teaches the other readers
SAID_SO = 0.3  # the share of the labelled pairs that a wording must cover, to be the relation's
FEWEST_PAIRS = 2
ENRICHED = 3.0  # times as common between labelled pairs as between all
NEAR = 4  # words between a pair, among which one may be the relation's
BORROWED = 0.9  # the worth of such a word, beside one of the phrase
# "Born near Boston" is not "born in Boston", and a deputy leader is no leader.
ELSEWHERE = frozenset({"between", "near", "outside", "close", "deputy", "vice", "assistant", "shadow"})


class Cues(NamedTuple):
    """Which words of the vocabulary are the relation's own, and how."""

    own: Array
    verb: Array
    modifier: Array
    compound: Array
    """The first and the last word of a noun of several, such as "prime minister"."""
    category: Array
    """The nouns of its domain and range."""


def says_phrase(occasions: Occasions, relation: Relation, ontology: Ontology, labelled: Array) -> Array:
    """For each occasion, the evidence in how plainly it says the relation, whether it asserts that or not.

    `labelled` are the pairs that people hold true. If the text seldom says those in the relation's own words, the
    words in which it does say them serve as well.
    """
    cues = _cues(occasions.index, relation, ontology)
    evidence = _plainness(occasions, relation, cues)
    said = np.bincount(occasions.pair, evidence, len(labelled))[labelled] > 0
    if said.sum() >= SAID_SO * len(said):
        return evidence
    borrowed = cues._replace(own=cues.own | _labelled_words(occasions, labelled))
    return np.maximum(evidence, BORROWED * _plainness(occasions, relation, borrowed))


def _labelled_words(occasions: Occasions, labelled: Array) -> Array:
    """Which words of the vocabulary stand between many labelled pairs, and far more often than between others."""
    stream, (occasion, at, form) = occasions.index.stream, occasions.between
    near = (form >= 0) & stream.is_(at, *NOUNS, Tag.VERB, Tag.PAST, Tag.GERUND, Tag.SUFFIX)
    near &= np.bincount(occasion, minlength=len(occasions))[occasion] <= NEAR
    stem = occasions.index.view(_stem_numbers)
    word, pair, _ = count_pairs(stem[stream.word[at[near]]], occasions.pair[occasion[near]])
    hits, holders = (np.bincount(word, weights, stem.max() + 1) for weights in (labelled[pair], None))
    enriched = hits / labelled.sum() >= ENRICHED * holders / len(labelled)
    hits *= enriched & (hits >= max(FEWEST_PAIRS, SAID_SO * labelled.sum()))
    return (hits >= max(0.75 * hits.max(), 1))[stem]


def _plainness(occasions: Occasions, relation: Relation, cues: Cues) -> Array:
    stream, gap, (_, at, form) = occasions.index.stream, occasions.gap, occasions.between
    cue = cues.own[stream.word[at]] & (form >= 0)
    verb = cue & cues.verb[stream.word[at]]
    noise = _noise(occasions, relation, cue, verb, cues.category[stream.word[at]])
    noise += _misreading(occasions, relation, cue, verb)
    # Of "prime minister", the noun alone is vague, and with another modifier it is something else.
    halved = cue & cues.compound[stream.word[at]] & ~cues.own[stream.word[at - 1]]
    noise += _count(occasions, halved * (1 + 2 * stream.has(Mark.JOINED, at)))
    noise += _count(occasions, cue & cues.modifier[stream.word[at]] & ~cues.own[stream.word[at + 1]])
    between = (_count(occasions, cue) > 0) & ~occasions.listed & _in_order(occasions, relation, verb)

    # "The capital of Peru is Lima", "the border between Peru and Chile"
    earlier = occasions.earlier
    fronted = cues.own[stream.word[earlier]] | (cues.own[stream.word[earlier - 1]] & stream.is_(earlier, *NOUNS))
    copula = stream.says("of in", occasions.left) & stream.is_(gap.start, Tag.BE) & ~occasions.reversible
    mutual = stream.says("between", occasions.left) & stream.says("and", gap.start) & relation.symmetric
    said = between | (fronted & (copula | mutual) & (noise == 0))

    # What goes without saying must be the whole sentence's subject: "The capital is Lima".
    said &= ~occasions.implicit | (stream.says("the its", gap.start) & stream.is_(gap.end - 1, Tag.BE))
    return np.append(EVIDENCE, 0)[np.minimum(noise, len(EVIDENCE)).astype(int)] * said


def _count(occasions: Occasions, tokens: Array) -> Array:
    """How many of the tokens between each pair are among these."""
    return np.bincount(occasions.between[0], tokens, len(occasions)).astype(float)  # With no tokens it would be int.


def _so_far(occasions: Occasions, tokens: Array) -> Array:
    """For each token between a pair, how many of these the gap has had up to and with it."""
    occasion, running = occasions.between[0], np.cumsum(tokens)
    return running - (running - tokens)[np.searchsorted(occasion, occasion)]


def _noise(occasions: Occasions, relation: Relation, cue: Array, verb: Array, category_noun: Array) -> Array:
    """How much each occasion says beside the relation: one for a noun or a verb, two for another name."""
    stream, gap, (occasion, at, form) = occasions.index.stream, occasions.gap, occasions.between
    count, so_far = partial(_count, occasions), partial(_so_far, occasions)
    is_noun, is_verb = stream.is_(at, *NOUNS), stream.is_(at, Tag.VERB, Tag.PAST, Tag.GERUND, Tag.SUFFIX)
    after_cue = so_far(cue) > 0

    # "Bordered by A to the north and B to the south": where there may be many, others of the same kind are no noise,
    # as long as the list goes on.
    many = np.where(occasions.flipped, not relation.inverse_functional, not relation.functional)
    joins = stream.is_(at, Tag.COMMA, Tag.CONJUNCTION)
    passed = (form == Slot.LIKE_SECOND) & many[occasion] & after_cue & (so_far(joins) < count(joins)[occasion])
    passed &= (count(is_verb & after_cue & ~cue & (form >= 0)) == 0)[occasion]
    harmless = is_noun & ((count(passed) > 0)[occasion] | stream.has(Mark.JOINED, at + 1))

    # "Is a river that flows through", "was born and raised in", "on May 5 in", "through the countries of"
    breaks = stream.is_(at, Tag.PREPOSITION, Tag.TO, Tag.COMMA, Tag.POSSESSIVE) | (is_verb & (form >= 0))
    defined = stream.is_(gap.start, Tag.BE) & stream.says("a an", gap.start + 1) & (count(verb) > 0)
    harmless |= defined[occasion] & ~after_cue & (count(breaks & ~after_cue) == 0)[occasion]
    for own, alike in ((verb, is_verb), (cue & ~verb, is_noun)):  # "The founder and chief executive of"
        before, after = own & stream.says("and", at + 1), own & stream.says("and", at - 1)
        harmless |= alike & (shifted(before, -2) | shifted(after, 2))
    harmless |= is_noun & _describes_second(occasions, cue)
    harmless |= stream.says(MONTHS, at) | (category_noun & after_cue & stream.says("of", at + 1))

    content = (is_noun | is_verb | stream.is_(at, Tag.RELATIVE)) & ~cue & (form >= 0)
    return count(content & ~harmless) + 2 * count((form < 0) & ~passed & ~harmless)


def _describes_second(occasions: Occasions, cue: Array) -> Array:
    """The tokens of a phrase that only introduces the later name: "of the Dutch brewer Heineken"."""
    stream, chunks = occasions.index.stream, occasions.index.chunks
    gap, (occasion, at, _) = occasions.gap, occasions.between
    introduces = stream.is_(gap.end, Tag.NAME) & stream.is_(gap.end - 1, *NOUNS) & (chunks.at[gap.end - 1] >= 0)
    within = introduces[occasion] & (chunks.at[at] == chunks.at[gap.end - 1][occasion])
    return within & (_count(occasions, cue & within) == 0)[occasion]


def _misreading(occasions: Occasions, relation: Relation, cue: Array, verb: Array) -> Array:
    """Signs that the relation's words are about other arguments, or mean something else. Each counts as noise."""
    stream, gap, (occasion, at, _) = occasions.index.stream, occasions.gap, occasions.between
    count = partial(_count, occasions)

    # "A town in Peru borders Chile" is not about Peru, and "on the border between A and B" has arguments of its own.
    attached = stream.is_(gap.start, Tag.SUFFIX, Tag.PAST, Tag.RELATIVE, Tag.POSSESSIVE)
    attached |= stream.says("which that who", gap.start + 1) | stream.has(Mark.JOINED, gap.start)
    noise = 2.0 * (stream.is_(occasions.left, Tag.PREPOSITION, Tag.TO) & ~attached & (count(cue) > 0))
    noise += 2 * _partial(occasions)

    # "A and the capital of B" says nothing of A, nor "A, the capital B" of A.
    by_noun = (count(cue) > 0) & (count(verb) == 0)
    noise += 2 * (by_noun & stream.says("and or", gap.start) & (count(stream.is_(at, Tag.BE)) == 0))
    noise += 3 * (by_noun & stream.is_(gap.start, Tag.COMMA) & (count(cue & (at == gap.end[occasion] - 1)) > 0))
    said = set(relation.template.lower().split())
    every, owner = ranges(gap.start, gap.end - gap.start)
    elsewhere = " ".join(f"{word} {word.title()}" for word in sorted(ELSEWHERE - said))
    noise += 3 * np.bincount(owner, stream.says(elsewhere, every), len(occasions))

    # What was so, where the phrase says that it is, may be so no longer.
    if said & {"is", "are"}:
        noise += 2 * (count(stream.says("was were became former old", at)) > 0)
    return noise


def _partial(occasions: Occasions) -> Array:
    """Whether an argument is a piece of something else: "an Indian language", "the Republic of Ireland"."""
    stream, (start, end) = occasions.index.stream, occasions.first
    sort = stream.says("a an", stream.skip(start - 1, Tag.ADJECTIVE, step=-1)) | stream.is_(end, Tag.PLURAL)
    modifies = stream.has(Mark.JOINED, end) & stream.is_(end - 1, Tag.NAME) & stream.is_(end, *NOUNS) & sort
    end = occasions.second.end
    return modifies | (stream.is_(end - 1, Tag.NAME) & stream.says("of", end) & stream.is_(end + 1, Tag.NAME))


def _in_order(occasions: Occasions, relation: Relation, verbs: Array) -> Array:
    """Whether the arguments stand as the phrase has them, or turned by a passive, wherever their order matters."""
    stream, template = occasions.index.stream, relation.template
    turned = (template.find("{object}") < template.find("{subject}")) != bool(re.search(r" by \{\w+\}", template))
    passive = stream.says("by", stream.skip(occasions.gap.end - 1, Tag.ARTICLE, step=-1))
    # "Paris-based Dior" turns "is based in" as a passive does.
    if re.search(r"\b(is|was) \w+ (?!by )\w+ \{", template):
        passive |= stream.is_(occasions.gap.start, Tag.SUFFIX)
    owned = _count(occasions, stream.is_(occasions.between[1], Tag.POSSESSIVE)) > 0
    matters = ((_count(occasions, verbs) > 0) | occasions.reversible) & (not relation.symmetric)
    return ~matters | ((occasions.flipped == (turned != passive)) & ~owned)


def _word_stems(index: Index) -> pl.Series:
    return stemmed(index.stream.vocabulary.described["lower"])


def _stem_numbers(index: Index) -> Array:
    return index.view(_word_stems).rank("dense").to_numpy().astype(np.int32)


def _cues(index: Index, relation: Relation, ontology: Ontology) -> Cues:
    arguments = [each for each in ontology.categories if each.name in (relation.domain, relation.range)]
    nouns = stemmed(pl.Series([noun.split()[-1].lower() for category in arguments for noun in category.nouns]))
    known = index.view(_word_stems)
    return Cues(*(known.is_in(some.implode()).to_numpy() for some in (*own_stems(relation, arguments), nouns)))


def own_stems(relation: Relation, arguments: Sequence[Category] = ()) -> list[pl.Series]:
    """The stems of the relation's words, for each of the first four fields of `Cues`."""
    words = re.findall(r"[^\W\d]+", re.sub(r"\{\w+\}", " it ", relation.template).lower())
    spoken = len(words)
    for category in arguments:  # If the phrase says "city", "town" will do.
        if set(category.nouns) & set(words):
            words += [noun for noun in category.nouns if " " not in noun]
    described = describe(pl.Series([*words, *words_of(relation.name).split()], dtype=pl.String))
    tag = described["tag"].to_numpy()
    content = among(tag, *CONTENT)
    verb = among(tag, Tag.VERB, Tag.PAST) | ((tag == Tag.PLURAL) & described["verbal"].to_numpy())
    cues = content if content.any() else tag == Tag.PREPOSITION
    nominal = among(tag, *NOUNS, Tag.ADJECTIVE) & (np.arange(len(tag)) < spoken)
    modifier = nominal & shifted(nominal & ~verb, 1)
    stems = stemmed(described["lower"])
    return [stems.filter(which) for which in (cues, verb, modifier, shifted(modifier, -1) & ~modifier)]

"""The relation's own words: an occasion that says its `phrase`, or its name, and little else. It needs no examples."""

import re
from functools import partial

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, count_pairs, greatest
from learners.corpus.index import Index
from learners.corpus.lexicon import CONTENT, NOUNS, Tag, among, describe
from learners.corpus.parse import Mark
from learners.ontology import Ontology, Relation, words_of
from learners.readers.base import Citations, Reading, RelationLesson
from learners.views.occasions import Occasions, Slot

FAMILY = "phrase"
EVIDENCE = (3.5, 2.5, 1.0)  # for an occasion with no other noun or verb, with one, and with two
AGAIN = 0.7  # for each doubling of such occasions
SAID_SO = 0.3  # the share of the labelled pairs that a wording must cover, to be the relation's
FEWEST_PAIRS = 2
ENRICHED = 3.0  # times as common between labelled pairs as between all
NEAR = 4  # words between a pair, among which one may be the relation's
BORROWED = 0.9  # the worth of such a word, beside one of the phrase
DENIAL = 4.0  # against a pair whose every such occasion is denied


def read(lesson: RelationLesson) -> Reading:
    pair = lesson.occasions.pair
    evidence = lesson.plainness
    asserted, denied = (
        np.bincount(pair, (evidence >= EVIDENCE[1]) & stance, len(lesson))
        for stance in (lesson.asserted, lesson.stances.denies)
    )
    scores = greatest(pair, evidence * lesson.asserted, len(lesson)) + AGAIN * np.log2(np.maximum(asserted, 1))
    scores -= (DENIAL + scores) * denied / np.maximum(asserted + denied, 1)
    return Reading(scores, cite=partial(_cite, lesson, evidence))


def says_phrase(occasions: Occasions, relation: Relation, ontology: Ontology, labelled: Array) -> Array:
    """For each occasion, the evidence in how plainly it says the relation, whether it asserts that or not.

    `labelled` are the pairs that people hold true. If the text seldom says those in the relation's own words, the
    words in which it does say them serve as well.
    """
    is_cue, is_verb = _cues(occasions.index, relation, ontology)
    evidence = _plainness(occasions, relation, is_cue, is_verb)
    said = np.bincount(occasions.pair, evidence, len(labelled))[labelled] > 0
    if said.sum() >= SAID_SO * len(said):
        return evidence
    borrowed = _labelled_words(occasions, labelled)
    return np.maximum(evidence, BORROWED * _plainness(occasions, relation, is_cue | borrowed, is_verb))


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


def _plainness(occasions: Occasions, relation: Relation, is_cue: Array, is_verb: Array) -> Array:
    stream, gap, (_, at, form) = occasions.index.stream, occasions.gap, occasions.between
    cue = is_cue[stream.word[at]] & (form >= 0)
    noise = _noise(occasions, relation, cue)
    between = (_count(occasions, cue) > 0) & ~occasions.listed
    between &= _in_order(occasions, relation, cue & is_verb[stream.word[at]])

    # "The capital of Peru is Lima", "the border between Peru and Chile"
    earlier = occasions.earlier
    fronted = is_cue[stream.word[earlier]] | (is_cue[stream.word[earlier - 1]] & stream.is_(earlier, *NOUNS))
    copula = stream.says("of in", occasions.left) & stream.is_(gap.start, Tag.BE) & ~occasions.reversible
    mutual = stream.says("between", occasions.left) & stream.says("and", gap.start) & relation.symmetric
    said = between | (fronted & (copula | mutual) & (noise == 0))

    # What goes without saying must be the whole sentence's subject: "The capital is Lima".
    said &= ~occasions.implicit | (stream.says("the its", gap.start) & stream.is_(gap.end - 1, Tag.BE))
    return np.append(EVIDENCE, 0)[np.minimum(noise, len(EVIDENCE)).astype(int)] * said


def _count(occasions: Occasions, tokens: Array) -> Array:
    """How many of the tokens between each pair are among these."""
    return np.bincount(occasions.between[0], tokens, len(occasions))


def _noise(occasions: Occasions, relation: Relation, cue: Array) -> Array:
    """How much each occasion says beside the relation: one for a noun or a verb, two for another name."""
    stream, gap, (occasion, at, form) = occasions.index.stream, occasions.gap, occasions.between
    count = partial(_count, occasions)

    # "Bordered by A to the north and B to the south": where there may be many, others of the same kind are no noise.
    many = np.where(occasions.flipped, not relation.inverse_functional, not relation.functional)
    passed = (form == Slot.LIKE_SECOND) & many[occasion]
    cues_so_far = np.cumsum(cue) - (np.cumsum(cue) - cue)[np.searchsorted(occasion, occasion)]
    content = stream.is_(at, *NOUNS, Tag.VERB, Tag.PAST, Tag.GERUND, Tag.SUFFIX, Tag.RELATIVE) & ~cue & (form >= 0)
    harmless = stream.is_(at, *NOUNS) & ((count(passed) > 0)[occasion] | stream.has(Mark.JOINED, at + 1))
    noise = count(content & ~harmless) + 2 * count((form < 0) & ~(passed & (cues_so_far > 0)))

    # "A town in Peru borders Chile" is not about Peru, and "on the border between A and B" has arguments of its own.
    attached = stream.is_(gap.start, Tag.SUFFIX, Tag.PAST, Tag.RELATIVE) | stream.says("which that", gap.start + 1)
    noise += 2 * (stream.is_(occasions.left, Tag.PREPOSITION, Tag.TO) & ~attached & (count(cue) > 0))
    noise += 3 * count(stream.says("between", at)) * ("between" not in relation.template)

    # What was so, where the phrase says that it is, may be so no longer.
    if re.search(r"\b(is|are)\b", relation.template):
        noise += 2 * (count(stream.says("was were became former old", at)) > 0)
    return noise


def _in_order(occasions: Occasions, relation: Relation, verbs: Array) -> Array:
    """Whether the arguments stand as the phrase has them, or turned by a passive, wherever their order matters."""
    stream, template = occasions.index.stream, relation.template
    turned = (template.find("{object}") < template.find("{subject}")) != bool(re.search(r" by \{\w+\}", template))
    passive = stream.says("by", stream.skip(occasions.gap.end - 1, Tag.ARTICLE, step=-1))
    owned = _count(occasions, stream.is_(occasions.between[1], Tag.POSSESSIVE)) > 0
    matters = ((_count(occasions, verbs) > 0) | occasions.reversible) & (not relation.symmetric)
    return ~matters | ((occasions.flipped == (turned != passive)) & ~owned)


def _stems(words: pl.Series) -> pl.Series:
    return (
        words.str.strip_prefix("-")
        .str.replace(r"(...)(ies|ied|y)$", "${1}i")
        .str.replace(r"(...)(ing|ed|es|e|s)$", "$1")
    )


def _word_stems(index: Index) -> pl.Series:
    return _stems(index.stream.vocabulary.described["lower"])


def _stem_numbers(index: Index) -> Array:
    return index.view(_word_stems).rank("dense").to_numpy().astype(np.int32)


def _cues(index: Index, relation: Relation, ontology: Ontology) -> tuple[Array, Array]:
    """Which words of the vocabulary are the relation's own, and which of those stand in its phrase as verbs."""
    words = re.findall(r"[^\W\d]+", re.sub(r"\{\w+\}", " ", relation.template).lower())
    for category in ontology.categories:  # If the phrase says "city", "town" will do.
        if category.name in (relation.domain, relation.range) and set(category.nouns) & set(words):
            words += [noun for noun in category.nouns if " " not in noun]
    described = describe(pl.Series([*words, *words_of(relation.name).split()], dtype=pl.String))
    tag = described["tag"].to_numpy()
    content = among(tag, *CONTENT)
    verb = among(tag, Tag.VERB, Tag.PAST) | ((tag == Tag.PLURAL) & described["verbal"].to_numpy())
    stems, known = _stems(described["lower"]), index.view(_word_stems)
    cues = content if content.any() else tag == Tag.PREPOSITION
    return known.is_in(stems.filter(cues).implode()).to_numpy(), known.is_in(stems.filter(verb).implode()).to_numpy()


def _cite(lesson: RelationLesson, evidence: Array, rows: Array) -> Citations:
    """The plainest occasion of each stance."""
    pair = lesson.occasions.pair
    wanted = np.flatnonzero(np.isin(pair, rows) & (evidence >= EVIDENCE[1]))
    stance = lesson.stances.denies[wanted] + 2 * lesson.stances.hedges[wanted]
    best = wanted[best_of(3 * pair[wanted] + stance, evidence[wanted])]
    merit = np.where(lesson.stances.hedges[best], 0.2, evidence[best])
    return Citations(pair[best], best, merit, [lesson.relation.template] * len(best))

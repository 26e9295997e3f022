"""Restore the case of words whose capitals say nothing: the first of a sentence, and all of a headline.

The document's own spelling elsewhere decides, and failing that the lexicon. What the lexicon decides is marked as
a guess, which the whole corpus may later overrule.
"""

import numpy as np

from learners.arrays import Array, encode, find, last_true, shifted
from learners.corpus.lexicon import FUNCTION, Tag, among
from learners.corpus.tokens import Tokens

SHORTEST_HEADLINE = 3  # words; fewer in capitals are a name


def restore_case(tokens: Tokens, starts: Array, aside: Array) -> tuple[Array, Array]:
    """Each token's word in its true case, and whether that is a guess."""
    vocabulary, word = tokens.vocabulary, tokens.word
    tag, known = vocabulary["tag"], vocabulary["known"]
    lower = vocabulary.ids(vocabulary.described["lower"])
    capital = vocabulary.matching(r"^\p{Lu}")
    shouted = vocabulary.matching(r"^\p{Lu}[^\p{Ll}]+$")
    plain_capital = vocabulary.matching(r"^\p{Lu}[\p{Ll}'-]*$")
    function = among(tag, *FUNCTION, Tag.ADVERB)

    wordlike = (tag < Tag.POSSESSIVE)[word]
    opening = starts | shifted(vocabulary.listed(":")[word], -1)
    plain = wordlike & ~aside  # A sentence that opens with brackets opens again after them.
    first = wordlike & (last_true(opening) > shifted(np.where(plain.cumsum() > 0, last_true(plain), -1), -1))
    first &= ~(aside & shifted(aside & ~among(tag, Tag.OPEN, Tag.QUOTE)[word], -1) & ~opening)
    first[0] = wordlike[0]
    headline = _headlines(tokens, starts, capital, shouted, function) & capital[word]
    doubtful = (first & plain_capital[word]) | headline
    at = np.flatnonzero(doubtful)
    form = word[at]

    # A headline's neighbours are no evidence, but "New" before "York" at the start of a sentence is a name.
    follower = shifted(word, 1)[at]
    leads_name = ~headline[at] & capital[follower] & ~shifted(starts, 1)[at]
    leads_name |= (
        ~headline[at] & vocabulary.listed("of")[follower] & capital[shifted(word, 2)[at]] & vocabulary["proper"][form]
    )
    common = known[form] & ~vocabulary["proper"][form]
    unlikely_name = among(tag[form], Tag.VERB, Tag.PAST, Tag.GERUND, Tag.PLURAL, Tag.NUMBER) | headline[at]
    to_lower = (common & (unlikely_name | ~leads_name)) | (known[form] & unlikely_name & ~leads_name)
    titled = vocabulary.ids(vocabulary.words.str.to_titlecase())
    spoken = shouted & vocabulary.matching(r"^\p{L}{4,}$") & (titled >= 0)
    guess = np.where(to_lower, lower[form], np.where(spoken[form], titled[form], form))

    sure = np.flatnonzero(~doubtful & wordlike & ~function[word])
    seen = _spelling_in_document(tokens, sure, at, lower, capital)
    trusted = (seen >= 0) & ~(leads_name & ~capital[seen])
    is_function = function[form] & ~(vocabulary.listed("May Will")[form] & leads_name) & ~vocabulary.listed("US")[form]

    restored, guessed = word.copy(), np.zeros(len(word), bool)
    restored[at] = np.where(is_function, lower[form], np.where(trusted, seen, guess))
    guessed[at] = ~is_function & ~trusted
    return restored, guessed


def _headlines(tokens: Tokens, starts: Array, capital: Array, shouted: Array, function: Array) -> Array:
    """The tokens of sentences in capitals, or With Every Word Capitalised, and of long stretches of capitals."""
    vocabulary, word = tokens.vocabulary, tokens.word
    first, sentence = np.flatnonzero(starts), np.cumsum(starts) - 1

    def count(kind: Array) -> Array:
        return np.add.reduceat(kind[word], first, dtype=np.int32)

    lower_case = vocabulary.matching(r"^\p{Ll}")
    verb = among(vocabulary["tag"], Tag.VERB, Tag.PAST, Tag.BE, Tag.AUXILIARY, Tag.TO) | (
        vocabulary["verbal"] & (vocabulary["tag"] == Tag.PLURAL)
    )
    in_capitals = (count(shouted) >= SHORTEST_HEADLINE) & (count(vocabulary.matching(r"^\p{L}.*\p{Ll}")) == 0)
    capitalised = (count(capital) > SHORTEST_HEADLINE) & (count(lower_case & ~(function & ~verb)) == 0)
    capitalised &= (count(capital & verb & ~vocabulary["proper"]) > 0) | (count(capital) > 2 * SHORTEST_HEADLINE)
    capitalised &= count(vocabulary["tag"] == Tag.COMMA) < 2

    loud = shouted[word]
    stretch = np.cumsum(loud != shifted(loud, -1))
    return (in_capitals | capitalised)[sentence] | (loud & (np.bincount(stretch)[stretch] > SHORTEST_HEADLINE))


def _spelling_in_document(tokens: Tokens, sure: Array, at: Array, lower: Array, capital: Array) -> Array:
    """How each doubtful token's document mostly spells the word elsewhere, or -1.

    A capital inside a longer name ("Sea" in "North Sea") says nothing about the word alone.
    """
    word = tokens.word
    in_name = capital[word] & (shifted(capital[word], 1) | shifted(capital[word], -1))
    sure = sure[~(in_name[sure] & tokens.vocabulary["known"][word[sure]])]

    def key(places: Array) -> Array:
        return tokens.text[places].astype(np.int64) * len(lower) + lower[word[places]]

    keys, wanted = encode(key(at))
    slot = find(keys, key(sure))
    sure, slot = sure[slot >= 0], slot[slot >= 0]
    upper = capital[word[sure]]
    majority = np.bincount(slot, np.where(upper, 1, -1), len(keys)) > 0
    agrees = upper == majority[slot]
    spelling = np.full(len(keys), -1, np.int32)
    np.maximum.at(spelling, slot[agrees], word[sure[agrees]])
    return spelling[wanted]

"""One number for all the ways of writing a name, so that names are compared as arrays.

Accents and the plural of a common noun never count. Case counts in a name of one word, where it tells "Turkey" from
"turkey", and not in a longer one.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from learners.arrays import Array, distinct, find
from learners.corpus.lemmas import plain, singulars
from learners.corpus.lexicon import FUNCTION, Tag
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream
from learners.corpus.tokens import tokenize

LONGEST_NAME = 15  # tokens
LONGEST_ACRONYM = 4  # letters; a longer word in capitals may be any word, typed loudly
STEP = np.uint64(0x9E3779B97F4A7C15)


def name_keys(stream: Stream, spans: Spans, *, loose: bool = False) -> Array:
    """Each span's key. A loose key ignores case and number altogether."""
    lemmas, final = stream.lemmas, stream.word[spans.end - 1]
    last = lemmas.singular[final]
    if not loose:
        kept = np.where(spans.end - spans.start == 1, lemmas.plain[final], lemmas.folded[final])
        last = np.where(lemmas.plain[final] == lemmas.folded[final], last, kept)
    return _stems(lemmas.hashes[lemmas.folded], stream.word, spans) + lemmas.hashes[last]


def _stems(hashes: Array, word: Array, spans: Spans) -> Array:
    """A hash of all but the last word of each span."""
    key = np.zeros(len(spans.start), np.uint64)
    going = np.arange(len(key))
    for place in range(LONGEST_NAME - 1):
        going = going[spans.start[going] + place + 1 < spans.end[going]]
        key[going] = (key[going] + hashes[word[spans.start[going] + place]]) * STEP
    return key


def occurrences(stream: Stream, names: Sequence[str]) -> tuple[Spans, Array]:
    """Where the corpus says any of the names, whatever the phrase finder made of them, and which name it says.

    A name of one word takes the case that it was typed in if the corpus has that, and otherwise the commonest.
    """
    keys, first, length, exact = _typed(stream, names)
    lemmas = stream.lemmas
    opener = np.zeros(len(lemmas.forms) + 1, np.uint16)
    np.bitwise_or.at(opener, first, (1 << length).astype(np.uint16))
    lengths = opener[lemmas.folded] | opener[lemmas.singular]
    at = np.flatnonzero((lengths != 0)[stream.word])
    fits = [at[lengths[stream.word[at]] & (1 << size) != 0] for size in range(1, LONGEST_NAME + 1)]
    start = np.concatenate(fits)
    spans = Spans(start, start + np.repeat(np.arange(1, LONGEST_NAME + 1), [len(fit) for fit in fits]))

    wanted = distinct(keys)
    slot = find(wanted, name_keys(stream, spans, loose=True))
    order = np.flatnonzero(slot >= 0)[np.argsort(slot[slot >= 0], kind="stable")]
    bounds = np.searchsorted(slot[order], np.arange(len(wanted) + 1))
    acronym = stream.vocabulary.matching(rf"^\p{{Lu}}{{2,{LONGEST_ACRONYM}}}$")
    unlike_noun = stream.is_(spans.start, Tag.VERB, Tag.PAST, Tag.ADVERB, *FUNCTION)
    chosen, place = [], find(wanted, keys)
    said = np.flatnonzero(np.diff(bounds)[place])
    for number in said.tolist():
        found = order[bounds[place[number]] : bounds[place[number] + 1]]
        if length[number] == 1:
            word = stream.word[spans.start[found]]
            typed_acronym = names[number].isupper() and len(names[number]) <= LONGEST_ACRONYM
            form = np.where(lemmas.plain[word] == lemmas.folded[word], lemmas.singular[word], lemmas.plain[word])
            allowed = form[
                (acronym[word] == typed_acronym)
                | (form == exact[number])
                | (acronym[word] & ~stream.vocabulary["known"][word])
            ]
            usual = np.bincount(allowed).argmax() if len(allowed) else -1
            typed_case = (form == exact[number]).sum() * 20 > (form == usual).sum()
            found = found[form == (exact[number] if typed_case else usual)]
            found = found if unlike_noun[found].all() else found[~unlike_noun[found]]
        chosen.append(found)
    found = np.concatenate([np.zeros(0, int), *chosen])
    return Spans(spans.start[found], spans.end[found]), np.repeat(said, [len(c) for c in chosen])


def _typed(stream: Stream, names: Sequence[str]) -> tuple[Array, Array, Array, Array]:
    """Of names that people typed: the loose key, the first word, the length, and the last word with its case."""
    tokens, lemmas = tokenize(names), stream.lemmas
    words = plain(tokens.vocabulary.words)
    lower = words.str.to_lowercase()
    spellings = [words, lower, *singulars(lower), lower + "s", lower + "es"]
    cased, folded, *guesses = np.split(lemmas.forms.ids(pl.concat(spellings)), len(spellings))
    to_singular = np.arange(len(lemmas.forms) + 1)
    to_singular[lemmas.folded], to_singular[-1] = lemmas.singular, -1
    singular = to_singular[folded]
    for guess in guesses:
        singular = np.where(singular < 0, guess, singular)
    exact = np.where((words == lower).to_numpy(), singular, cased)

    kept = tokens.vocabulary["tag"][tokens.word] != Tag.QUOTE
    word, counts = np.append(tokens.word[kept], 0), np.bincount(tokens.text[kept], minlength=len(names))
    end = np.cumsum(counts)
    start = end - counts
    start += (counts > 1) & (lower == "the").to_numpy()[word[start]]
    length = np.where(end - start > LONGEST_NAME, 0, end - start)
    hashes = np.append(lemmas.hashes, np.uint64(1))
    keys = (_stems(hashes[folded], word, Spans(start, end)) + hashes[singular[word[end - 1]]]) * (length > 0)
    return keys, np.where(length == 1, singular[word[start]], folded[word[start]]), length, exact[word[end - 1]]

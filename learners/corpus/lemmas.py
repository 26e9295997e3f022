"""The forms under which words are compared: without accents, without case, and in the singular."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from learners.arrays import Array, distinct, encode
from learners.corpus.lexicon import Tag, among
from learners.corpus.tokens import Vocabulary

_MICE = r"^((?:wood|book|bark|dor|tit)?[lm])ice$"
_PLURALS = (
    (r"([^sui']|eau)s$", "$1"),
    (r"(s|x|z|ch|sh|o)es$", "$1"),
    (r"ies$", "y"),
    (r"(...i)es$", "$1"),
    (_MICE, "${1}ouse"),
    (r"ves$", "f"),
    (r"ives$", "ife"),
    (r"(...)ses$", "${1}sis"),
    (r"men$", "man"),
    (r"(....)ae$", "${1}a"),
)
_IRREGULAR = {"geese": "goose", "teeth": "tooth", "feet": "foot", "children": "child", "oxen": "ox"}
# Without their ending, these are other words.
_ONLY_PLURAL = (
    "jeans shorts tights briefs breeches pants slacks overalls trousers goggles scissors pliers tongs binoculars "
    "goods means blues odds customs remains shingles hives"
)
_ALSO_PLURAL = "flies leaves bears plays stems matches"  # The lexicon has these as verbs.
RAREST_SINGULAR = 0.02  # of the plural's count; a rarer one is a typing error, like "rabie"


@dataclass(frozen=True)
class Lemmas:
    """For each word of a vocabulary, the ids of its plainer forms among `forms`."""

    forms: Vocabulary
    plain: Array
    """Without accents."""
    folded: Array
    """Without accents or capitals."""
    singular: Array
    """Folded, and in the singular."""
    hashes: Array
    """A random number for each form."""


def plain(words: pl.Series) -> pl.Series:
    bare = words.str.normalize("NFKD").str.replace_all(r"\p{M}", "")
    return bare.str.replace(r"^(\p{L}{2,})\.$", "$1")


def singulars(words: pl.Series) -> list[pl.Series]:
    """Each word as each rule would make it singular; unchanged where the rule does not apply."""
    return [words.replace(_IRREGULAR), *(words.str.replace(ending, stem) for ending, stem in _PLURALS)]


def stemmed(words: pl.Series) -> pl.Series:
    """Without endings, so that "borders", "bordered" and "-bordering" are one."""
    return (
        words.str.strip_prefix("-")
        .str.replace(r"(...)(ies|ied|y)$", "${1}i")
        .str.replace(r"(...)(ing|ed|es|e|s)$", "$1")
    )


def lemmatize(vocabulary: Vocabulary, counts: Array, earlier: Lemmas | None = None) -> Lemmas:
    """A plural takes the commonest singular that the corpus itself uses, so "foxes" never becomes "foxe".

    `earlier` are the lemmas of the vocabulary's first words, which stay as they are.
    """
    none = np.zeros(0, np.int32)
    earlier = earlier or Lemmas(Vocabulary(), none, none, none, none)
    unaccented = plain(vocabulary.words[len(earlier.plain) :])
    spellings = pl.concat([unaccented, unaccented.str.to_lowercase()])
    forms = earlier.forms.extended(spellings)
    exact, folded = np.split(forms.ids(spellings), 2)
    exact = np.append(earlier.plain, exact)
    used = np.bincount(exact, counts, len(forms))

    singular = np.arange(len(forms), dtype=np.int32)
    wanted = distinct(folded)
    singular[wanted] = _singular_forms(forms, wanted, used)
    singular[earlier.folded] = earlier.singular
    folded = np.append(earlier.folded, folded)
    hashes = np.random.default_rng(0).integers(0, 2**64, len(forms), dtype=np.uint64)
    return Lemmas(forms, exact, folded, singular[folded], hashes)


def _singular_forms(forms: Vocabulary, wanted: Array, used: Array) -> Array:
    asked = Vocabulary(forms.words.gather(wanted))
    is_plural = (asked["tag"] == Tag.PLURAL) | (~asked["known"] & asked.matching("ae$")) | asked.matching(_MICE)
    is_plural |= asked.listed(_ALSO_PLURAL)
    is_plural = (is_plural | asked.matching("[lr]ves$")) & ~asked.listed(_ONLY_PLURAL)
    is_plural &= ~(asked.matching("ics$") & asked["known"])
    plural = wanted[is_plural]

    guesses = forms.ids(pl.concat(singulars(forms.words.gather(plural))))
    found, guess = encode(np.maximum(guesses, 0))
    options = Vocabulary(forms.words.gather(found))
    nominal = among(options["tag"], Tag.NOUN, Tag.VERB, Tag.GERUND, Tag.ADJECTIVE, Tag.PLURAL)
    noun = options["known"] & (options["tag"] == Tag.NOUN)

    chosen, best = plural.copy(), used[plural] * RAREST_SINGULAR
    for option in np.split(guess, 1 + len(_PLURALS)):
        form = found[option]
        merit = used[form] + np.where(noun[option], used[plural] * RAREST_SINGULAR + 0.5, 0)
        better = (form > 0) & (form != plural) & nominal[option] & (merit > best)
        chosen[better], best[better] = form[better], merit[better]
    singular = wanted.copy()
    singular[is_plural] = chosen
    return singular

"""The forms under which words are compared: without accents, without case, and in the singular."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from learners.arrays import Array
from learners.corpus.lexicon import Tag, among
from learners.corpus.tokens import Vocabulary

_PLURALS = (
    (r"([^sui']|eau)s$", "$1"),
    (r"(s|x|z|ch|sh|o)es$", "$1"),
    (r"ies$", "y"),
    (r"ves$", "f"),
    (r"ives$", "ife"),
    (r"(...)ses$", "${1}sis"),
    (r"men$", "man"),
    (r"(....)ae$", "${1}a"),
)
_IRREGULAR = {"mice": "mouse", "geese": "goose", "teeth": "tooth", "feet": "foot", "children": "child", "oxen": "ox"}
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


def lemmatize(vocabulary: Vocabulary, counts: Array) -> Lemmas:
    """A plural takes the commonest singular that the corpus itself uses, so "foxes" never becomes "foxe"."""
    unaccented = plain(vocabulary.words)
    lower = unaccented.str.to_lowercase()
    forms = Vocabulary(pl.concat([unaccented, lower]).unique().sort())
    exact, folded = forms.ids(unaccented), forms.ids(lower)
    used = np.bincount(exact, counts, len(forms))

    plural = np.flatnonzero((forms["tag"] == Tag.PLURAL) | (~forms["known"] & forms.matching("ae$")))
    plural = plural[~forms.words.gather(plural).str.contains("ics$").to_numpy() | ~forms["known"][plural]]
    singular, best = np.arange(len(forms), dtype=np.int32), used[plural] * RAREST_SINGULAR
    nominal = among(forms["tag"], Tag.NOUN, Tag.VERB, Tag.GERUND, Tag.ADJECTIVE, Tag.PLURAL)
    for guess in singulars(forms.words.gather(plural)):
        found = forms.ids(guess)
        merit = used[found] + np.where(
            forms["known"][found] & (forms["tag"][found] == Tag.NOUN), used[plural] * RAREST_SINGULAR + 0.5, 0
        )
        better = (found >= 0) & (found != plural) & nominal[found] & (merit > best)
        singular[plural[better]], best[better] = found[better], merit[better]
    hashes = np.random.default_rng(0).integers(0, 2**64, len(forms), dtype=np.uint64)
    return Lemmas(forms, exact, folded, singular[folded], hashes)

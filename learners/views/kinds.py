"""What the text says each concept is: its defining nouns, alone and with the word before them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from learners.arrays import Array, Matrix, best_of, encode, find, greatest, paired, rows_of, tally
from learners.corpus.definitions import TRANSPARENT, Wording
from learners.corpus.index import Index
from learners.corpus.keys import name_keys
from learners.corpus.lexicon import NOMINALS
from learners.corpus.phrases import Spans

# How far each wording can be trusted to name the thing's kind. A document's opening definition counts for one.
TRUST = {Wording.COPULA: 0.5, Wording.APPOSITION: 0.4, Wording.EXAMPLE: 0.35, Wording.TITLE: 0.3}
FIRMLY = 0.9
OUTSHONE = 4.5  # no kind fades that has the weight of an opening definition
_EMPTY = f"{TRANSPARENT} part parts one ones thing things result lot number way"


@dataclass(frozen=True)
class Kinds:
    strength: Matrix
    """Concepts by kinds: from zero to one, how firmly the text says so."""
    text: pl.Series
    noun: Array
    """For a kind of two words, the kind that is its last; else itself."""
    concept: Array
    """The concept that each kind's words name, or -1."""
    mention: Array
    kind: Array
    wording: Array
    trust: Array
    """A row for each time that the text gives a kind."""

    @cached_property
    def defined(self) -> Array:
        """Which concepts the text firmly gives some kind."""
        return greatest(rows_of(self.strength), self.strength.data, self.strength.shape[0]) > FIRMLY

    @cached_property
    def holders(self) -> Array:
        """How many things each kind has, counting the doubtful for little."""
        return self.strength.power(2).sum(axis=0)

    def named(self, nouns: Iterable[str]) -> Array:
        """The kinds that some nouns in lower case name, in either number. A kind has the last two words at most."""
        asked = (" ".join(noun.split()[-2:]) for noun in nouns)
        forms = (
            form
            for noun in asked
            for form in (noun, f"{noun}s", f"{noun}es", f"{noun[:-1]}ies", noun.removesuffix("s"))
        )
        return np.array([self._by_text[form] for form in forms if form in self._by_text], int)

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {text: kind for kind, text in enumerate(self.text.str.to_lowercase())}


def kinds(index: Index) -> Kinds:
    stream, mentions = index.stream, index.mentions
    thing, head, wording = index.definitions
    mention = index.principal[thing]
    usable = (mention >= 0) & ~stream.says(_EMPTY, head)
    mention, head, wording = mention[usable], head[usable], wording[usable]
    concept, document = mentions.concept[mention], stream.document[mentions.sentence[mention]]
    own = (index.topic[document] == concept) & (wording == Wording.COPULA)
    opening = np.zeros(len(mention), bool)
    first = np.flatnonzero(own)[best_of(concept[own], -head[own])]
    opening[own] = np.isin(mention[own], mention[first])
    trust = np.where(opening, 1.0, np.array([TRUST[w] for w in Wording])[wording])
    # "Large dogs are a nuisance" defines no dog.
    trust *= np.where(
        opening
        | (mentions.start[mention] <= np.append(index.chunks.start, 0)[mentions.chunk[mention]])
        | mentions.anaphor[mention],
        1,
        0.4,
    )

    two = np.flatnonzero(stream.is_(head - 1, *NOMINALS))
    row = np.append(np.arange(len(head)), two)
    spans = Spans(np.append(head, head[two] - 1), head[row] + 1)
    keys, kind = encode(name_keys(stream, spans, loose=True))
    singular = stream.lemmas.singular[stream.word[spans.end - 1]] == stream.lemmas.folded[stream.word[spans.end - 1]]
    example = best_of(kind, singular)
    doubt = tally(concept[row], kind, (len(index), len(keys)), -np.log1p(-0.99 * trust[row]))
    # Of what is mentioned a thousand times, anything gets said once: a kind fades beside one given far more often.
    loudest = greatest(rows_of(doubt), doubt.data, len(index))[rows_of(doubt)]
    doubt.data = (
        -np.expm1(-doubt.data) * np.sqrt(np.minimum(doubt.data / np.minimum(loudest / 3, OUTSHONE), 1))
    ).astype(np.float32)

    named = find(paired(mentions.start, mentions.end)[~mentions.anaphor], paired(*spans))
    meant = np.full(len(keys), -1)
    meant[kind[named >= 0]] = mentions.concept[~mentions.anaphor][named[named >= 0]]
    return Kinds(
        doubt,
        stream.texts(spans.take(example)),
        kind[row[example]],
        meant,
        mention[row],
        kind,
        wording[row],
        trust[row],
    )

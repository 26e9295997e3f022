"""What the text says each concept is: its defining nouns, alone, with the word before them, and with an "of" after."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from learners.arrays import Array, Matrix, best_of, encode, find, greatest, paired, rows_of, tally
from learners.corpus.definitions import TRANSPARENT, Wording
from learners.corpus.index import Index
from learners.corpus.keys import STEP, name_keys
from learners.corpus.lexicon import NOMINALS, NOUNS, Tag
from learners.corpus.phrases import Spans
from learners.views.persons import NOUNS_FOR_PEOPLE, personal_mentions

# How far each wording can be trusted to name the thing's kind. A document's opening definition counts for one.
TRUST = {
    Wording.COPULA: 0.5,
    Wording.APPOSITION: 0.4,
    Wording.EXAMPLE: 0.35,
    Wording.TITLE: 0.3,
    Wording.NAMING: 0.4,
    Wording.PLACE: 0.45,
    Wording.PERSONAL: 0.55,
}
FIRMLY = 0.9
PERSONAL = -1  # the kind of what is spoken of as people are; it has no noun, and defines nothing
STRAY = 1 / 300  # the share of a concept's mentions that may give it any one kind by accident
NAMED = 0.9  # a kind with this share of proper names has no common nouns
_AMOUNTS = "one ones thing things result lot number way"
_EMPTY = f"{TRANSPARENT} {_AMOUNTS} part parts"


@dataclass(frozen=True)
class Kinds:
    strength: Matrix
    """Concepts by kinds: from zero to one, how firmly the text says so. The last kind is `PERSONAL`."""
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
        nouns = self.strength[:, :PERSONAL]
        return greatest(rows_of(nouns), nouns.data, nouns.shape[0]) > FIRMLY

    @cached_property
    def holders(self) -> Array:
        """How many things each kind has, counting the doubtful for little."""
        return self.strength.power(2).sum(axis=0)

    def named(self, nouns: Iterable[str]) -> Array:
        """The kinds that some nouns in lower case name, in either number. A kind has two telling words at most."""
        asked = [_compound(noun) for noun in nouns]
        forms = (
            form
            for noun in asked
            for form in (noun, f"{noun}s", f"{noun}es", f"{noun[:-1]}ies", noun.removesuffix("s"))
        )
        personal = [len(self.text) + PERSONAL] * (not NOUNS_FOR_PEOPLE.isdisjoint(asked))
        return np.array([self._by_text[form] for form in forms if form in self._by_text] + personal, int)

    @cached_property
    def _by_text(self) -> dict[str, int]:
        return {_compound(text): kind for kind, text in enumerate(self.text.str.to_lowercase())}


def _compound(noun: str) -> str:
    """ "Part of the body" is "body part"."""
    head, _, complement = noun.partition(" of ")
    return " ".join([*complement.split()[-1:], *head.split()[-1 if complement else -2 :]])


def kinds(index: Index) -> Kinds:
    stream, mentions = index.stream, index.mentions
    thing, head, wording = index.definitions
    mention = index.principal[thing]
    complement = _complements(index, head)
    telling = ~stream.says(_EMPTY, head)
    usable = (mention >= 0) & (telling | (complement >= 0))
    mention, head, wording, complement, telling = (of[usable] for of in (mention, head, wording, complement, telling))
    trust = _trust(index, mention, head, wording)

    # Each defining noun gives up to three kinds: "unit", "metric unit" and "unit of length".
    one, of = np.flatnonzero(telling), np.flatnonzero(complement >= 0)
    two = one[stream.is_(head[one] - 1, *NOMINALS)]
    row = np.concatenate([one, two, of])
    words = Spans(np.append(head[one], head[two] - 1), np.append(head[one], head[two]) + 1)
    spans = Spans(np.append(words.start, head[of]), np.append(words.end, complement[of] + 1))
    forms = stream.lemmas.hashes[stream.lemmas.singular[stream.word[np.stack([complement[of], head[of]])]]]
    keys, kind = encode(np.append(name_keys(stream, words, loose=True), forms[0] * STEP + forms[1]))
    singular = stream.lemmas.singular[stream.word[head[row]]] == stream.lemmas.folded[stream.word[head[row]]]
    example = best_of(kind, singular)
    noun = np.full(len(head), -1)
    noun[one] = kind[: len(one)]

    named = find(paired(mentions.start, mentions.end)[~mentions.anaphor], paired(*spans))
    meant = np.full(len(keys) + 1, -1)
    meant[kind[named >= 0]] = mentions.concept[~mentions.anaphor][named[named >= 0]]
    nouns = np.append(np.where(noun[row] >= 0, noun[row], kind)[example], len(keys))
    text = pl.concat([stream.texts(spans.take(example)), pl.Series(["he or she"])])

    trust[one[_of_namesakes(index, mention[one], noun[one], trust[one])]] = 0

    personal = personal_mentions(index)
    mention, kind = np.append(mention[row], personal), np.append(kind, np.full(len(personal), len(keys)))
    wording = np.append(wording[row], np.full(len(personal), Wording.PERSONAL))
    trust = np.append(trust[row], np.full(len(personal), TRUST[Wording.PERSONAL]))
    strength = _strength(index, mentions.concept[mention], kind, trust, len(text))
    return Kinds(strength, text, nouns, meant, mention, kind, wording, trust)


def _of_namesakes(index: Index, mention: Array, noun: Array, trust: Array) -> Array:
    """ "Mulberry is a city" opens its sentence with a capital, and says nothing of mulberries: cities have names."""
    proper, opening = index.concepts.proper[index.mentions.concept[mention]], trust == 1
    named = np.bincount(noun, opening & proper) > NAMED * (np.bincount(noun, opening) + 1)
    return opening & ~proper & named[noun]


def _strength(index: Index, concept: Array, kind: Array, trust: Array, size: int) -> Matrix:
    """Of what is mentioned a thousand times, anything gets said once. Only what is said again counts in full."""
    times = np.bincount(said := encode(paired(concept, kind))[1])[said]
    weight = np.where(trust == 1, 1, times / (times + STRAY * index.concepts.count[concept]))
    doubt = tally(concept, kind, (len(index), size), -weight * np.log1p(-0.99 * trust))
    doubt.data = -np.expm1(-doubt.data)
    return doubt


def _complements(index: Index, head: Array) -> Array:
    """For each defining noun, the common noun of an "of" after it, as in "a part of the body"; or -1."""
    stream, chunks = index.stream, index.chunks
    last = np.append(chunks.end, 0)[chunks.at[stream.skip(head + 2, Tag.ARTICLE)]] - 1
    takes = stream.says("of", head + 1) & ~stream.says(f"{TRANSPARENT} {_AMOUNTS}", head)
    return np.where(takes & stream.is_(last, *NOUNS), last, -1)


def _trust(index: Index, mention: Array, head: Array, wording: Array) -> Array:
    """How far each definition can be trusted."""
    stream, mentions = index.stream, index.mentions
    concept, document = mentions.concept[mention], stream.document[mentions.sentence[mention]]
    own = (index.topic[document] == concept) & (wording == Wording.COPULA)
    opening = np.zeros(len(mention), bool)
    first = np.flatnonzero(own)[best_of(concept[own], -head[own])]
    opening[own] = np.isin(mention[own], mention[first])
    # "Large dogs are a nuisance" defines no dog.
    whole = (mentions.start[mention] <= np.append(index.chunks.start, 0)[mentions.chunk[mention]]) | mentions.anaphor[
        mention
    ]
    return np.where(opening, 1.0, np.array([TRUST[w] for w in Wording])[wording] * np.where(whole, 1, 0.4))

"""How the corpus uses each noun, by its singular."""

import numpy as np

from learners.arrays import Array
from learners.corpus.index import Index
from learners.corpus.lexicon import NOUNS, Tag, among
from learners.corpus.stream import Stream


def of_shares(index: Index) -> dict[str, float]:
    """The share of a noun's definitions that go on with "of": most, for "capital", and few for "river"."""
    stream, head = index.stream, index.definitions.head
    return _shares(stream, stream.word[head], stream.says("of", head + 1))


def role_shares(index: Index) -> dict[str, float]:
    """The share that say "the ... of", and so give a role: "the capital of Peru", but not "a painter of landscapes"."""
    stream, chunks, head = index.stream, index.chunks, index.definitions.head
    opener = stream.skip(chunks.start[chunks.at[head]] - 1, Tag.ADJECTIVE, Tag.QUANTIFIER, Tag.NUMBER, step=-1)
    return _shares(stream, stream.word[head], stream.says("of", head + 1) & stream.says("the", opener))


def plural_shares(index: Index) -> dict[str, float]:
    stream = index.stream
    words = stream.word[among(stream.tag, *NOUNS)]
    return _shares(stream, words, (stream.lemmas.singular != stream.lemmas.folded)[words])


def _shares(stream: Stream, words: Array, hits: Array) -> dict[str, float]:
    noun = stream.lemmas.singular[words]
    shares = np.bincount(noun, hits) / (np.bincount(noun) + 1)
    found = np.flatnonzero(shares)
    return dict(zip(stream.lemmas.forms.words.gather(found), shares[found].tolist(), strict=True))

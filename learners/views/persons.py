"""Where English treats a name as a person's, which text hardly ever says outright."""

import numpy as np

from learners.arrays import Array
from learners.corpus.index import Index
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import TITLES

NOUNS_FOR_PEOPLE = frozenset({"person", "people", "human", "human being", "individual"})


def personal_mentions(index: Index) -> Array:
    """ "Mr Okafor", "Ada Okafor, who", "she" for Ada Okafor, and "Okafor said" once the full name has been given."""
    stream, concepts = index.stream, index.concepts
    at = index.prose[concepts.proper[index.mentions.concept[index.prose]]]
    start, end, concept, anaphor = (
        getattr(index.mentions, name)[at] for name in ("start", "end", "concept", "anaphor")
    )
    whole = (index.principal[end - 1] == at) & ~stream.is_(end, Tag.NAME) & ~stream.is_(start - 1, Tag.ARTICLE)
    titled = stream.says(TITLES, start - 1)
    relative = stream.says("who whom", end + stream.is_(end, Tag.COMMA)) & ~stream.is_(start - 1, Tag.PREPOSITION)
    surname = (
        (end - start == 1) & concepts.name.str.contains(" ").to_numpy()[concept] & stream.says("said says told", end)
    )
    surname[surname] = (
        concepts.name.gather(concept[surname]).str.ends_with(
            stream.vocabulary.words.gather(stream.word[start[surname]])
        )
    ).to_numpy()
    return at[np.where(anaphor, stream.says("he she", start), whole & (titled | relative | surname))]

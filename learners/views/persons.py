"""Where English treats a name as a person's, which text hardly ever says outright."""

import numpy as np

from learners.arrays import Array
from learners.corpus.index import Index
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import TITLES

NOUNS_FOR_PEOPLE = frozenset({"person", "people", "human", "human being", "individual"})


def personal_mentions(index: Index) -> Array:
    """ "Mr Okafor", "Ada Okafor, who", "she" for Ada Okafor, and "Okafor said" once the full name has been given."""
    stream, concepts, mentions = index.stream, index.concepts, index.mentions
    at = index.prose[concepts.proper[mentions.concept[index.prose]]]
    start, end, concept, anaphor = mentions.start[at], mentions.end[at], mentions.concept[at], mentions.anaphor[at]
    whole = (index.principal[end - 1] == at) & ~stream.is_(end, Tag.NAME) & ~stream.is_(start - 1, Tag.ARTICLE)
    titled = stream.says(TITLES, start - 1)
    relative = stream.says("who whom", end + stream.is_(end, Tag.COMMA)) & ~stream.is_(start - 1, Tag.PREPOSITION)

    surname = (end - start == 1) & stream.says("said says told", end)
    last_words = concepts.name.gather(concept[surname]).str.extract(r" (\S+)$").fill_null("")
    surname[surname] = (last_words == stream.vocabulary.words.gather(stream.word[start[surname]])).to_numpy()

    # In a document about a film or a faith, "he" is someone else, and "it" is the commoner.
    he, it = (np.bincount(concept, anaphor & stream.says(words, start))[concept] for words in ("he she", "it"))
    return at[np.where(anaphor, stream.says("he she", start) & (he > 2 * it), whole & (titled | relative | surname))]

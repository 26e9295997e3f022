"""The place that an adjective stands for, so that "the Russian president" is read as "Russia's president".

No list is needed: such an adjective mostly modifies a noun, starts as its place does, and shares its documents.
"""

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, encode, tally
from learners.corpus.index import Index

ENDINGS = "(an|ese|ish|i|ch|ic|ek)$"
FEWEST_MENTIONS = 3
MOST_ALONE = 0.6  # of an adjective's mentions, the share in which it may modify nothing
TOGETHER = 0.15  # of its documents, the share that must name its place


def places_meant(index: Index) -> Array:
    """For each concept that is such an adjective, the concept that it stands for; else -1."""
    concepts, mentions = index.concepts, index.mentions
    named = pl.DataFrame({"name": concepts.name, "alone": concepts.alone / np.maximum(concepts.count, 1)})
    named = named.with_row_index("at").filter(concepts.proper & (concepts.count >= FEWEST_MENTIONS))
    name = pl.col("name")
    adjectives = named.filter(name.str.contains(ENDINGS), pl.col("alone") < MOST_ALONE)
    adjectives = adjectives.with_columns(stem=name.str.replace(ENDINGS, "").str.replace("(?:i|en|..)$", ""))
    places = named.filter(pl.col("alone") >= MOST_ALONE).select(place="at", start=name.str.head(2), spelled=name)
    pairs = adjectives.with_columns(start=name.str.head(2)).join(places, on="start", maintain_order="left_right")
    pairs = pairs.filter(
        pl.col("spelled").str.starts_with(pl.col("stem")),
        pl.col("spelled").str.count_matches(" ") == name.str.count_matches(" "),
    )
    adjective, place = pairs["at"].to_numpy(), pairs["place"].to_numpy()

    at = np.flatnonzero(np.isin(np.arange(len(index)), np.append(adjective, place))[mentions.concept])
    shape = len(index), len(index.stream.keys)
    documents = tally(mentions.concept[at], index.stream.document[mentions.sentence[at]], shape).sign()
    keys, which = encode(adjective)
    together = (documents[keys] @ documents.T)[which, place] / documents.sum(axis=1)[adjective] if len(keys) else place
    best = best_of(adjective, together)
    best = best[together[best] >= TOGETHER]
    meant = np.full(len(index), -1, np.int32)
    meant[adjective[best]] = place[best]
    return meant

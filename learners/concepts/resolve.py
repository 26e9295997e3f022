"""From a stream of tokens to a catalogue of concepts and their mentions."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, find, lookup, paired
from learners.concepts.anaphors import Anaphors, find_anaphors
from learners.concepts.catalogue import Catalogue, Mentions
from learners.concepts.cataloguing import Things, catalogue, worth_keeping
from learners.concepts.known import NO_PRECEDENT, Known, Precedent
from learners.concepts.names import Names, find_names
from learners.concepts.naming import Naming, Typed
from learners.concepts.senses import find_senses, split_further
from learners.concepts.synonyms import find_synonyms
from learners.corpus.abbreviations import find_abbreviations
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions
from learners.corpus.keys import occurrences
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream
from learners.corpus.topics import find_topics


class Resolved(NamedTuple):
    catalogue: Catalogue
    mentions: Mentions
    chunks: Chunks
    definitions: Definitions
    topic: Array
    """The concept that each document is about, or -1."""


def resolve(
    stream: Stream, naming: Naming, precedent: Precedent = NO_PRECEDENT, context: int = 0
) -> tuple[Resolved, Precedent]:
    """Also gives the precedent that the stream sets. Its first `context` documents have been counted elsewhere."""
    topics, abbreviations = find_topics(stream), find_abbreviations(stream)
    said, which = occurrences(stream, naming.names)
    names = find_names(stream, topics, Spans.join(said, *abbreviations), precedent.names)
    typed, known = Typed.of(naming, names, said, which), precedent.names.of(names.keys)

    canonical, meaning = find_synonyms(names, topics, abbreviations, typed.same, typed.apart, known)
    titled = canonical[names.of(topics.titled)]
    senses = find_senses(names, meaning, topics, titled, canonical[typed.found(naming.unsplit)])
    senses = split_further(senses, names, meaning, canonical[typed.found(naming.split)])
    thing = np.where(senses.of_mention < 0, meaning, len(names) + senses.of_mention)
    topic_mention = find(paired(*names.spans), paired(*topics.said))
    anaphors = find_anaphors(names, thing, topics, topic_mention)

    things, documents = Things(names, topics, canonical, senses, thing), np.arange(len(stream.keys))
    topical = np.append(thing, -1)[topic_mention]
    kept, least = worth_keeping(things, typed, topical[topical >= 0], known, precedent.least_weight)
    concepts, row = catalogue(things, typed, kept, documents >= context)
    topic = lookup(topics.document, row[topical], documents)
    resolved = Resolved(concepts, _mentions(names, anaphors, row[thing]), names.chunks, names.definitions, topic)

    titles, ambiguous = np.zeros(len(documents), np.uint64), np.isin(canonical, senses.name)
    titles[topics.document] = names.keys[titled]
    known = Known(
        names.keys, names.firm, names.given, names.documents, names.keys[canonical], row[canonical], ambiguous
    )
    return resolved, Precedent(known, titles, least)


def _mentions(names: Names, anaphors: Anaphors, concept: Array) -> Mentions:
    """Names' mentions and anaphors together. "The city" that means the topic is no mention of cities."""
    start, end = (np.concatenate(side, dtype=np.int32) for side in zip(names.spans, anaphors.spans, strict=True))
    anaphor, concept = np.arange(len(start)) >= len(concept), np.append(concept, concept[anaphors.antecedent])
    every = Mentions(start, end, concept, names.chunks.at[end - 1], names.chunks.stream.sentence[start], anaphor)
    usable = np.flatnonzero((concept >= 0) & (anaphor | ~np.isin(end, anaphors.spans.end)))
    return every.take(usable[np.argsort(start[usable], kind="stable")])

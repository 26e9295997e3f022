"""Words that stand for what a document is about: "It", "She", "Its", "The city"."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, distinct, find, last_true, lookup, paired, shifted
from learners.concepts.names import Names
from learners.corpus.lexicon import NOUNS, Tag
from learners.corpus.phrases import Spans
from learners.corpus.topics import Topics

REACH = 3  # sentences in which the topic goes unmentioned before "it" may mean something else


class Anaphors(NamedTuple):
    spans: Spans
    antecedent: Array
    """The mention that each stands for."""


def find_anaphors(names: Names, concept: Array, topics: Topics, topic_mention: Array) -> Anaphors:
    """An anaphor means the name that was the subject just before it, or else the topic if that was lately mentioned."""
    stream, chunks = names.chunks.stream, names.chunks
    sentences = np.arange(len(stream.opens) - 1)
    document = stream.document[sentences]
    topic = lookup(topics.document, topic_mention, document)
    sentence = stream.sentence[names.spans.start]

    at = stream.opens[sentences] + 1
    commas = np.append(np.flatnonzero(stream.tag == Tag.COMMA), stream.opens[-1])
    comma = commas[np.searchsorted(commas, at)]
    at = np.where(
        stream.is_(at, Tag.PREPOSITION, Tag.ADVERB) & (comma < np.minimum(at + 8, stream.opens[sentences + 1])),
        comma + 1,
        at,
    )
    personal = stream.says("he she his her", at)
    pronoun = personal | stream.says("it its", at)
    # "It is said that", "It is hard to": no thing is meant.
    pronoun &= ~(
        stream.says("it", at)
        & (stream.says("that to if whether", at + 3) | stream.says("that", at + 4))
        & stream.is_(at + 1, Tag.BE)
        & ~stream.says("next close home", at + 2)
    )
    thing, head, _ = names.definitions
    defined = find(topics.said.end - 1, thing)
    nouns = distinct(
        paired(topics.document[defined[defined >= 0]], stream.lemmas.singular[stream.word[head[defined >= 0]]])
    )
    described = (
        stream.says("the this", at)
        & stream.is_(at + 1, Tag.NOUN)
        & ~stream.is_(at + 2, *NOUNS, Tag.NAME)
        & ~stream.says("of", at + 2)
    )
    described &= find(nouns, paired(document, stream.lemmas.singular[stream.word[at + 1]])) >= 0

    subject = np.full(len(sentences), -1)
    chunk = chunks.at[names.spans.start]
    leads = np.flatnonzero(
        (names.spans.start == stream.skip(at, Tag.ARTICLE, most=1)[sentence])
        & (names.spans.end == chunks.end[chunk])
        & stream.is_(names.spans.end - 1, Tag.NAME)
    )
    subject[sentence[leads]] = leads
    about = np.zeros(len(sentences), bool)
    about[sentence[concept == np.append(concept, -1)[topic[sentence]]]] = True
    source = last_true(~pronoun)
    other = (
        (subject[source] >= 0)
        & ~about[source]
        & (document[source] == document)
        & pronoun
        & (sentences - source <= REACH)
    )
    lately = shifted(last_true(about | described | (pronoun & ~other & shifted(about, -1))), -1)
    antecedent = np.where(
        other,
        np.where(personal | stream.is_(np.append(names.spans.end, 0)[subject[source]], Tag.BE), subject[source], -1),
        np.where(personal | described | (sentences - lately <= REACH) | about[source], topic, -1),
    )
    found = np.flatnonzero((pronoun | described) & (antecedent >= 0))
    return Anaphors(Spans(at[found], at[found] + 1 + described[found]), antecedent[found])

"""One name, several things. Each document that is about a thing of that name founds a sense.

Every other document takes one sense for all its mentions of the name: the one whose qualifier it spells out
("Paris, Texas"), or else the one whose document its words most likely come from. The benefit of the doubt goes to the
plain title, the longer document and the commoner sense.
"""

from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans

from learners.arrays import (
    Array,
    Matrix,
    best_of,
    distinct,
    encode,
    find,
    greatest,
    lookup,
    paired,
    ranges,
    tally,
    unit_rows,
    unpaired,
)
from learners.concepts.names import Names
from learners.corpus.keys import name_keys
from learners.corpus.lexicon import NOMINALS, Tag
from learners.corpus.parse import Mark
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream
from learners.corpus.topics import Topics

PROFILE = 120  # tokens from a document's start that say what it is about
SAME_SUBJECT = 0.15  # two documents with one title and this likeness are about the same thing
FOUNDING = 1500  # tokens of a founding document that say what words go with its sense
SURPRISE = 0.23  # for each time that it says a word, times that word's rarity
DILUTION, BACKGROUND = 0.4, 300  # against every word, for each e-fold of its nouns beyond so many
DOCUMENT_WORDS = 0.4  # the weight of a word from a document's start, beside one from the mention's sentence
PLAIN_TITLE, FAME = 2.5, 0.5  # log-odds for the sense with a plain title, and for each e-fold of its document's length
MODIFIER = 8.0  # the same for the main sense, where the name only modifies: "an American actor" is no film
SHARE = 0.7  # the power of its share of the uses, by which a sense is likelier
MOST_SENSES = 60
LONGEST_QUALIFIER = 4  # tokens; a longer one is the rest of a headline


class Senses(NamedTuple):
    """The senses that names have beside their main one."""

    name: Array
    label: list[str]
    of_mention: Array
    """Each mention's sense, or -1 for the main one."""
    main_label: dict[int, str]
    """By name, what tells the main sense from the others, where its title says."""


def find_senses(names: Names, meaning: Array, topics: Topics, topic_name: Array, unsplit: Array) -> Senses:
    stream = names.chunks.stream
    head = _defining_words(names, topics)
    qualified = topics.qualifier.end > topics.qualifier.start
    founding = (
        ((head >= 0) | (qualified & stream.is_(topics.qualifier.start - 1, Tag.OPEN)))
        & ~np.isin(topic_name, unsplit)
        & ~stream.says("disambiguation", topics.qualifier.start)
    )
    founding &= topics.qualifier.end - topics.qualifier.start <= LONGEST_QUALIFIER
    rivals = np.bincount(topic_name[founding], minlength=len(names))[topic_name]
    founders = np.flatnonzero(founding & (rivals > 1) & (rivals <= MOST_SENSES))
    size = stream.sizes[topics.document[founders]]
    founders = founders[np.lexsort((-size, qualified[founders], topic_name[founders]))]
    name, document, qualified = topic_name[founders], topics.document[founders], qualified[founders]
    profiles = _profiles(stream)

    # Among plain titles, a document founds nothing if it is like the first, or defines the name by the same word.
    main = np.searchsorted(name, name)
    defining = stream.lemmas.singular[stream.word[head[founders]]]
    alike = (_likeness(profiles, document, profiles, document[main]) >= SAME_SUBJECT) | (defining == defining[main])
    words = Spans(
        *(np.where(qualified, side[founders], head[founders] + step) for step, side in enumerate(topics.qualifier))
    )
    founds = (main == np.arange(len(name))) | qualified | ~alike
    founds &= np.isin(
        np.arange(len(name)), best_of(encode(name_keys(stream, words, loose=True) + name.astype(np.uint64))[1])
    )
    name, document, qualified, words = name[founds], document[founds], qualified[founds], words.take(founds)
    is_main = np.diff(name, prepend=-1) != 0

    mentions = np.flatnonzero(np.isin(meaning, name))
    uses, use = encode(paired(meaning[mentions], names.document[mentions]))
    used_name, used_in = unpaired(uses)
    first = np.searchsorted(name, used_name)
    sense, option = ranges(first, np.searchsorted(name, used_name, side="right") - first)
    nearby = _nearby(stream, names.spans.take(mentions), use, len(uses))
    around = nearby.sign() + DOCUMENT_WORDS * profiles[used_in].sign()
    merit = _fit(stream, around, option, document, topics.titled.take(founders[founds]), sense)
    merit += PLAIN_TITLE * ~qualified[sense] + FAME * np.log(stream.sizes[document[sense]])
    merit += 1000 * (used_in[option] == document[sense])
    after = names.spans.end[mentions]
    modifies = np.bincount(use, stream.has(Mark.JOINED, after)) / np.bincount(use)
    merit += MODIFIER * modifies[option] * is_main[sense]
    spelled = paired(use, stream.lemmas.folded[stream.word[after + 1]])[stream.is_(after, Tag.COMMA, Tag.PREPOSITION)]
    qualifier = paired(option, stream.lemmas.folded[stream.word[words.start[sense]]])
    merit += 100 * (qualified[sense] & (find(distinct(spelled), qualifier) >= 0))
    merit = _with_shares(merit, option, sense)

    number = np.where(is_main, -1, np.cumsum(~is_main) - 1)
    of_mention = np.full(len(meaning), -1)
    of_mention[mentions] = number[sense[best_of(option, merit)]][use]
    labels = stream.texts(words)
    named = is_main & qualified
    return Senses(
        name[~is_main],
        labels.filter(~is_main).to_list(),
        of_mention,
        dict(zip(name[named].tolist(), labels.filter(named), strict=True)),
    )


def split_further(senses: Senses, names: Names, meaning: Array, split: Array) -> Senses:
    """Give a second sense to names that people say have several, by parting their documents in two by their words."""
    stream, of_mention = names.chunks.stream, senses.of_mention.copy()
    founders, labels = senses.name.tolist(), list(senses.label)
    for name in np.setdiff1d(split, senses.name).tolist():
        mentions = np.flatnonzero(meaning == name)
        documents, use = encode(names.document[mentions])
        words = _profiles(stream)[documents] + _nearby(stream, names.spans.take(mentions), use, len(documents))
        columns = distinct(words.indices)
        words = unit_rows(words[:, columns])
        if words.nnz == len(documents) * len(columns):  # Every document has the same words.
            continue
        clusters = KMeans(2, n_init=5, random_state=0).fit(words)
        main = np.bincount(clusters.labels_).argmax()
        if (rest := clusters.labels_[use] != main).any():
            telling = columns[np.argmax(clusters.cluster_centers_[1 - main] - clusters.cluster_centers_[main])]
            of_mention[mentions[rest]] = len(founders)
            founders.append(name)
            labels.append(stream.lemmas.forms.words[int(telling)])
    return Senses(np.array(founders, int), labels, of_mention, senses.main_label)


def _defining_words(names: Names, topics: Topics) -> Array:
    """The token that first defines each topic, or -1."""
    thing, head, _ = names.definitions
    first = best_of(thing, -head)
    return lookup(thing[first], head[first], topics.said.end - 1)


def _weighted(stream: Stream, row: Array, at: Array, rows: int) -> Matrix:
    """Rows of the nouns and names at some tokens, rare ones weighing most."""
    nominal = stream.is_(at, *NOMINALS)
    counts = tally(row[nominal], stream.lemmas.singular[stream.word[at[nominal]]], (rows, len(stream.lemmas.forms)))
    counts.data = stream.rarity[counts.indices]
    return unit_rows(counts)


def _profiles(stream: Stream) -> Matrix:
    at, document = ranges(np.cumsum(stream.sizes) - stream.sizes, np.minimum(stream.sizes, PROFILE))
    return _weighted(stream, document, at, len(stream.keys))


def _nearby(stream: Stream, mentions: Spans, use: Array, uses: int) -> Matrix:
    """The other words of the sentence in which a document first says the name."""
    first = mentions.take(best_of(use))
    sentence = stream.sentence[first.start]
    at, row = ranges(stream.opens[sentence], stream.opens[sentence + 1] - stream.opens[sentence])
    other = (at < first.start[row]) | (at >= first.end[row])
    return _weighted(stream, row[other], at[other], uses)


def _fit(stream: Stream, around: Matrix, use: Array, founding: Array, titles: Spans, sense: Array) -> Array:
    """The log-odds that the words around a use come from a sense's founding document, and not from the corpus at large.

    The name's own words say nothing, as every sense has them.
    """
    shape, form = (len(founding), len(stream.lemmas.forms)), stream.lemmas.singular
    starts = (np.cumsum(stream.sizes) - stream.sizes)[founding]
    at, row = ranges(starts, np.minimum(stream.sizes[founding], FOUNDING))
    titled, title = ranges(titles.start, titles.end - titles.start)
    own = np.isin(paired(row, form[stream.word[at]]), paired(title, form[stream.word[titled]]))
    telling = stream.is_(at, *NOMINALS) & ~own
    words = tally(row[telling], form[stream.word[at[telling]]], shape)
    dilution = DILUTION * np.log1p(words.sum(axis=1) / BACKGROUND)
    words.data = np.log1p(SURPRISE * words.data * np.expm1(stream.rarity[words.indices]))
    heard = around.sum(axis=1)[use]
    # Words come in bursts, so many say less than their number.
    return (_likeness(around, use, words, sense) - heard * dilution[sense]) * 2 / np.sqrt(heard + 4)


def _with_shares(merit: Array, use: Array, sense: Array) -> Array:
    """Where its words leave a use in doubt, it takes the sense that most uses take."""
    shares: Array = np.ones(len(merit))
    for _ in range(3):
        odds = np.exp(merit - greatest(use, merit, len(merit), -np.inf)[use]) * shares
        shares = np.bincount(sense, odds / np.bincount(use, odds)[use])[sense] ** SHARE
    return merit + np.log(shares)


def _likeness(first: Matrix, rows: Array, second: Matrix, others: Array) -> Array:
    batches = range(0, len(rows), 200_000)
    parts = [(first[rows[at : at + 200_000]] * second[others[at : at + 200_000]]).sum(axis=1) for at in batches]
    return np.concatenate([np.zeros(0), *parts])

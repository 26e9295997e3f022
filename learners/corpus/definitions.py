"""Where the text says what kind of thing something is: "X is a HEAD", "X: a HEAD", "HEADs such as X", "the HEAD X"."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from learners.arrays import Array
from learners.corpus.chunks import Chunks
from learners.corpus.glosses import glossed
from learners.corpus.lexicon import NOUNS, Tag
from learners.corpus.parse import Mark
from learners.corpus.topics import Topics

# "A kind of bird" is a bird.
TRANSPARENT = (
    "kind kinds type types sort form forms species genus genera family families order group groups class variety breed "
    "subspecies subfamily clade member members name term word example examples branch style"
)
PARTITIVE = "unit units piece pieces item items"  # "A unit of currency" is a unit, and a currency.
# "The city of Lima" is a city, where "the mayor of Lima" is no mayor.
PLACES = "city town village port state province county region district island kingdom republic continent"
LONGEST_DEFINITION = 6  # heads: "a poet, playwright and novelist"


class Wording(IntEnum):
    COPULA = 0
    APPOSITION = 1
    EXAMPLE = 2
    TITLE = 3
    NAMING = 4
    PLACE = 5
    PERSONAL = 6


WORDINGS = {
    Wording.COPULA: "_ is a {}",
    Wording.APPOSITION: "_, a {}",
    Wording.EXAMPLE: "{} such as _",
    Wording.TITLE: "the {} _",
    Wording.NAMING: "a {} called _",
    Wording.PLACE: "the {} of _",
    Wording.PERSONAL: "Mr _, or _ who, or she",
}


class Definitions(NamedTuple):
    """A row for each thing and head. The thing is a token: the last of a chunk, or a pronoun."""

    thing: Array
    head: Array
    """The defining noun's token."""
    wording: Array


def find_definitions(chunks: Chunks, topics: Topics) -> Definitions:
    stream = chunks.stream
    wordings, things, heads = zip(
        (Wording.COPULA, *_copulas(chunks, topics.said.end - 1)),
        (Wording.COPULA, *_glosses(chunks, topics)),
        (Wording.APPOSITION, *_appositions(chunks)),
        (Wording.EXAMPLE, *_examples(chunks)),
        (Wording.TITLE, *_titles(chunks)),
        (Wording.NAMING, *_namings(chunks)),
        (Wording.PLACE, *_places(chunks)),
        strict=True,
    )
    thing, head, wording = np.concatenate(things), np.concatenate(heads), np.repeat(wordings, list(map(len, things)))
    fresh = stream.fresh[stream.sentence[head]] | stream.fresh[stream.sentence[thing]]
    return Definitions(thing[fresh], head[fresh], wording[fresh])


def _copulas(chunks: Chunks, topics: Array) -> tuple[Array, Array]:
    """`topics` are the last tokens of the documents' topics, which an opening sentence defines from afar."""
    stream = chunks.stream
    be = np.flatnonzero((stream.tag == Tag.BE) & (chunks.at < 0))
    be = be[stream.says("is was are were", be) & ~stream.has(Mark.ASIDE, be)]
    subject = chunks.at[be - 1]
    opener = np.append(chunks.before, 0)[np.append(chunks.first, -1)[subject]]
    fronted = stream.is_(opener, Tag.COMMA) & stream.is_(
        stream.opens[stream.sentence[be]] + 1, Tag.PREPOSITION, Tag.ADVERB
    )
    plain = (subject >= 0) & (stream.is_(opener, Tag.START, Tag.RELATIVE) | fronted)
    pronoun = stream.says("it he she they", be - 1) & stream.is_(be - 2, Tag.START, Tag.CONJUNCTION, Tag.COMMA)
    relative = stream.says("which who", be - 1) & stream.is_(be - 2, Tag.COMMA) & stream.is_(be - 3, Tag.NAME)
    item, owner = chunks.items(subject[plain])

    next_be = np.append(be, 0)[np.searchsorted(be, topics)]
    topic = chunks.at[topics]
    leads = stream.is_(chunks.before[topic], Tag.START, Tag.COMMA, Tag.CONJUNCTION) | (
        chunks.at[chunks.before[topic]] >= 0
    )
    afar = leads & (stream.sentence[next_be] == stream.sentence[topics]) & (next_be > topics + 1)
    afar &= (stream.is_(topics + 1, Tag.COMMA, Tag.CONJUNCTION) | stream.is_(next_be - 1, Tag.NAME)) & ~stream.is_(
        next_be - 1, Tag.RELATIVE
    )

    thing = np.concatenate([chunks.end[item] - 1, be[pronoun] - 1, be[relative] - 3, topics[afar]])
    after = np.concatenate([be[plain][owner], be[pronoun], be[relative], next_be[afar]]) + 1
    after += stream.is_(after, Tag.ADVERB) & ~stream.says("not n't never", after)
    one_of = stream.says("one any", after) & stream.says("of", after + 1)
    plural = stream.says("are were", after - 1) & (chunks.at[after] >= 0)
    owner, head = _heads(chunks, np.flatnonzero(stream.says("a an the", after) | one_of | plural), after + 2 * one_of)
    return thing[owner], head


def _glosses(chunks: Chunks, topics: Topics) -> tuple[Array, Array]:
    """ "A medicine that eases pain", under the title "ibuprofen" or after "Ibuprofen:"."""
    stream, entry = chunks.stream, topics.gloss >= 0
    end = chunks.end[stream.is_(chunks.before, Tag.START)]
    end = end[glossed(stream, end)]
    thing, start = np.append(topics.said.end[entry], end) - 1, np.append(topics.gloss[entry], end + 1)
    one_of = stream.says("one any Any", start) & stream.says("of", start + 1)
    owner, head = _heads(chunks, np.arange(len(start)), start + 2 * one_of)
    label = stream.says(":", head + 1)  # "Editor's note:"
    return thing[owner[~label]], head[~label]


def _appositions(chunks: Chunks) -> tuple[Array, Array]:
    """ "Ketanserin, a serotonin antagonist," and "a serotonin antagonist, ketanserin,"."""
    stream, end = chunks.stream, chunks.end
    alone = (chunks.first == chunks.last) | stream.is_(end - 1, Tag.NAME)
    fronted = stream.is_(chunks.before, Tag.PREPOSITION) & stream.is_(chunks.before - 1, Tag.START)
    bare = stream.is_(end - 1, Tag.NAME) | ~stream.is_(chunks.start - 1, Tag.ARTICLE)
    opens = stream.is_(end, Tag.COMMA) & (
        stream.says("a an", end + 1) | (stream.says("the", end + 1) & stream.is_(end - 1, Tag.NAME))
    )
    owner, head = _heads(chunks, np.flatnonzero(opens & alone & bare & ~fronted), end + 1)
    closed = stream.is_(head + 1, Tag.COMMA, Tag.STOP, Tag.PREPOSITION, Tag.RELATIVE, Tag.CONJUNCTION)
    return end[owner[closed]] - 1, head[closed]


def _examples(chunks: Chunks) -> tuple[Array, Array]:
    """ "Birds such as A and B", "birds including A and B", "A, B and other birds"."""
    stream = chunks.stream
    head = chunks.end[stream.is_(chunks.end - 1, Tag.PLURAL)] - 1
    cue = head + 1 + stream.is_(head + 1, Tag.COMMA)
    such = stream.says("such", cue) & stream.says("as", cue + 1)
    cued = such | stream.says("including like include especially namely e.g.", cue)
    first = chunks.at[stream.skip(cue + 1 + such, Tag.ARTICLE)]
    cued &= first >= 0
    item, owner = chunks.items(first[cued])

    other = chunks.start[chunks.at[head]] - 1
    last = chunks.at[other - 2 - stream.is_(other - 2, Tag.COMMA)]
    closing = stream.says("other", other) & stream.says("and or", other - 1) & (last >= 0)
    earlier, closer = chunks.items(last[closing])
    return chunks.end[np.append(item, earlier)] - 1, np.append(head[cued][owner], head[closing][closer])


def _titles(chunks: Chunks) -> tuple[Array, Array]:
    """ "The composer Mozart", "the rivers Rhine and Main"."""
    stream = chunks.stream
    named = np.flatnonzero(
        stream.is_(chunks.end - 1, Tag.NAME) & stream.is_(chunks.start - 1, *NOUNS) & (chunks.at[chunks.start - 1] >= 0)
    )
    head = chunks.start[named] - 1
    several = stream.is_(head, Tag.PLURAL)
    several_items, owner = chunks.items(named[several])
    listed = chunks.first[several_items] != chunks.last[several_items]
    item = np.append(named[~several], several_items[listed])
    return chunks.end[item] - 1, np.append(head[~several], head[several][owner[listed]])


def _namings(chunks: Chunks) -> tuple[Array, Array]:
    """ "A gland called the thymus", "the currency of Laos is the kip", "its main rivers are the Elbe and the Oder"."""
    stream = chunks.stream
    common = np.flatnonzero(stream.is_(chunks.end - 1, *NOUNS))
    start, end = chunks.start[common], chunks.end[common]
    cue = end + stream.is_(end, Tag.COMMA)
    known_as = stream.says("known", cue) & stream.says("as", cue + 1)
    called = known_as | stream.says("called named", cue)

    article = stream.skip(start - 1, Tag.QUANTIFIER, Tag.ADJECTIVE, Tag.ADVERB, step=-1)
    subject = stream.says("the its their", article) & stream.is_(article - 1, Tag.START)
    owner = chunks.at[stream.skip(end + 1, Tag.ARTICLE)]
    owned = stream.says("of in", end) & (owner >= 0) & stream.is_(chunks.end[owner] - 1, Tag.NAME)
    be = np.where(owned, chunks.end[owner], end)
    equated = subject & stream.says("is are", be) & (stream.says("the", be + 1) | stream.is_(be + 1, Tag.NAME))

    first = chunks.at[stream.skip(np.where(called, cue + known_as, be) + 1, Tag.ARTICLE)]
    last = np.append(chunks.end, 0)[np.append(chunks.last, -1)[first]]
    found = (called | equated) & (first >= 0) & stream.is_(last, Tag.STOP, Tag.COMMA, Tag.START, Tag.RELATIVE, Tag.MARK)
    item, of = chunks.items(first[found])
    alone = stream.is_(end[found][of] - 1, Tag.PLURAL) | (item == first[found][of])
    return chunks.end[item[alone]] - 1, end[found][of[alone]] - 1


def _places(chunks: Chunks) -> tuple[Array, Array]:
    """ "In the northern city of Mosul", "in Jiangsu province"; but not "is the largest city of Iraq"."""
    stream = chunks.stream
    head = chunks.end[stream.says(PLACES, chunks.end - 1)] - 1
    before = stream.skip(head - 1, Tag.ADJECTIVE, Tag.NAME, step=-1)
    name = chunks.at[head + 2]
    last = np.append(chunks.end, 1)[name] - 1
    named = stream.says("of", head + 1) & stream.is_(last, Tag.NAME) & ~stream.is_(last + 1, Tag.POSSESSIVE)
    named &= (stream.says("the", before) & stream.is_(before - 1, Tag.PREPOSITION, Tag.TO)) | stream.is_(
        before, Tag.POSSESSIVE
    )
    named &= ~stream.vocabulary.matching("(st|^main|^only)$")[stream.word[head - 1]]
    follows = stream.is_(head - 1, Tag.NAME) & stream.is_(before, Tag.PREPOSITION, Tag.COMMA, Tag.POSSESSIVE)
    follows &= ~stream.says("of", head + 1)
    return np.append(last[named], head[follows] - 1), np.append(head[named], head[follows])


def _heads(chunks: Chunks, which: Array, starts: Array) -> tuple[Array, Array]:
    """The nouns that head the phrases from some starts on, through "a kind of" and along "a poet and novelist"."""
    stream, at = chunks.stream, starts[which]
    modifiers = (
        Tag.ARTICLE,
        Tag.QUANTIFIER,
        Tag.NUMBER,
        Tag.ADJECTIVE,
        Tag.ADVERB,
        Tag.NAME,
        Tag.SUFFIX,
        Tag.POSSESSIVE,
        Tag.SYMBOL,
    )
    owners, heads = [], []
    for step in range(LONGEST_DEFINITION):
        at = stream.skip(at, *modifiers, most=8)
        # "A large, flightless bird"; "a Dutch and German painter"
        at = stream.skip(
            at + (stream.is_(at, Tag.COMMA, Tag.CONJUNCTION) & stream.is_(at - 1, Tag.ADJECTIVE)), *modifiers
        )
        at = stream.skip(
            at + (stream.is_(at, Tag.PAST, Tag.GERUND) & stream.is_(at - 1, *modifiers) & (chunks.at[at + 1] >= 0)),
            *modifiers,
        )
        found = stream.is_(at, *NOUNS) & (chunks.at[at] >= 0)
        which, head = which[found], chunks.end[chunks.at[at[found]]] - 1
        owned = stream.is_(head + 1, Tag.POSSESSIVE, Tag.SUFFIX)
        clause = stream.is_(head + 1, Tag.BE, Tag.AUXILIARY, Tag.VERB) & (step > 0)
        good = ~owned & ~clause & stream.is_(head, *NOUNS)
        owners.append(which[good])
        heads.append(head[good])
        through = stream.says(f"{TRANSPARENT} {PARTITIVE}", head) & stream.says("of for", head + 1)
        along = stream.is_(head + 1, Tag.COMMA) | stream.says("and or", head + 1)
        onward = (owned | through | along) & ~clause
        which, at = which[onward], head[onward] + 2
        at += stream.says("and or", at)
    return np.concatenate(owners), np.concatenate(heads)

"""Which phrases are names of something, judged by the whole corpus.

A name is *firm* when there is good reason to read it whole: a person gave it, a document is about it, the text
abbreviates it, or its words keep to each other. What lies inside a firm name is no mention: "Gulf of Mexico" says
nothing of Mexico. A name that is not firm may be only a description, as "severe hypertension" is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Array, any_within, distinct, encode, find, shifted
from learners.concepts.known import Known
from learners.corpus.chunks import Chunks, find_chunks
from learners.corpus.definitions import Definitions, Wording, find_definitions
from learners.corpus.keys import name_keys
from learners.corpus.lexicon import NOMINALS, Tag, among
from learners.corpus.parse import Mark
from learners.corpus.phrases import RANKS, TITLES, Spans
from learners.corpus.stream import Stream
from learners.corpus.topics import Topics, without_overlaps

LINKED_SHARE = 0.5  # of its rarer end's mentions, at which "Trinidad and Tobago" is one name
BOND = 0.1  # of its first word's uses, at which a phrase's words keep to each other
BONDED_DOCUMENTS = 3
PASSAGE = 50  # sentences
COMMON_WORD = 0.2  # a capitalised word is an ordinary one if the corpus writes it small this often
LONGEST_HEADING = 12  # tokens
PREDICATIVE = 0.04  # an adjective that stands after "is" or "very" this often describes, and does not classify


@dataclass(frozen=True)
class Names:
    """The corpus's names, by key, and every mention of them, in order."""

    keys: Array
    firm: Array
    given: Array
    """By a person, a title or an abbreviation."""
    documents: Array
    """In how many the name's words stand as a phrase."""
    spans: Spans
    name: Array
    """Each mention's name."""
    alone: Array
    """Whether the mention is a whole phrase, but for words that describe it."""
    chunks: Chunks
    definitions: Definitions

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def document(self) -> Array:
        """Each mention's document."""
        stream = self.chunks.stream
        return stream.document[stream.sentence[self.spans.start]]

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.name, minlength=len(self))

    @cached_property
    def example(self) -> Spans:
        """One mention of each name."""
        place = np.zeros(len(self), int)
        place[self.name[::-1]] = np.arange(len(self.name))[::-1]
        return self.spans.take(place) if len(self.name) else Spans(place, place + 1)

    def of(self, spans: Spans) -> Array:
        """The name at each span, or -1."""
        return find(self.keys, name_keys(self.chunks.stream, spans))


def find_names(stream: Stream, topics: Topics, given: Spans, known: Known) -> Names:
    """`given` are the mentions of names that people typed, and of terms that the text abbreviates."""
    clear = without_overlaps(len(stream.tag), stream.phrases, topics.said)
    given = given.take(without_overlaps(len(stream.tag), given, topics.said))
    spans = Spans.join(stream.phrases.take(clear), topics.said, given)
    vouched = distinct(name_keys(stream, Spans.join(topics.said, topics.titled, given)))
    keys, name = encode(np.append(name_keys(stream, spans), vouched))
    name = name[: len(spans.start)]
    known = known.of(keys)
    is_known, is_given = known.keys != 0, (find(vouched, keys) >= 0) | known.given

    linked = any_within(stream.mark & Mark.JOINED.value == 0, spans.start + 1, spans.end)
    proper = stream.is_(spans.end - 1, Tag.NAME)
    documents = _documents(stream, spans, name, len(keys)) + known.documents
    holds = (is_given | is_known)[name] | ~linked
    holds[linked] |= _holds_together(stream, spans.take(linked), documents[name[linked]], documents, keys)
    ordinary = ordinary_words(stream)
    holds &= is_given[name] | ~_has_title(stream, spans, ordinary)
    holds[proper] &= (is_given | is_known)[name[proper]] | ~_headings(
        stream, spans.take(proper), name[proper], ordinary
    )
    spans, name, linked, proper = spans.take(holds), name[holds], linked[holds], proper[holds]

    firm_link = linked & (is_given[name] | ~stream.says("of", spans.start + 1))
    chunks = find_chunks(stream, spans.take(~linked | firm_link), spans.take(firm_link))
    definitions = find_definitions(chunks, topics)
    chunk = chunks.at[spans.end - 1]
    heads, opens = chunks.end[chunk] == spans.end, chunks.start[chunk] >= spans.start
    defined = np.zeros(len(stream.tag), bool)
    defined[definitions.thing[definitions.wording != Wording.TITLE]] = True

    def anywhere(mentions: Array) -> Array:
        return np.bincount(name[mentions], minlength=len(keys)) > 0

    single = spans.end - spans.start == 1
    headed = _documents(stream, spans.take(heads), name[heads], len(keys))
    technical = single & ~stream.vocabulary["known"][stream.word[spans.start]]
    # A phrase stands free when nothing comes before it but words that describe: "severe hypertension".
    describes = _describing_words(stream)
    opens |= describes[stream.word[spans.start - 1]] & ~stream.has(Mark.JOINED, spans.start - 1)
    free = anywhere(proper | (opens & (heads | technical)))
    kept = (
        is_given
        | is_known
        | (free & (anywhere(proper | single) | (headed >= 2)))
        | anywhere(heads & opens & defined[spans.end - 1])
    )
    # "Myasthenia" that only ever follows "ocular" is no name, so "ocular myasthenia" is, even if it is said once.
    orphan = np.zeros(len(stream.tag), bool)
    orphan[spans.end[heads & technical & ~kept[name]]] = True
    kept |= anywhere(heads & opens & orphan[spans.end] & (spans.end - spans.start == 2))
    is_proper = np.bincount(name, np.where(proper, 1, -1), len(keys)) > 0
    firm = (
        is_given
        | known.firm
        | anywhere(single | _bonded(stream, spans, name, headed, describes))
        | (is_proper & anywhere(~linked | firm_link))
    )

    # The "loss" of "hearing loss" is no mention of loss.
    classified = single & heads & ~opens & ~technical & ~proper
    mentions = kept[name] & ~classified & ~_inside(len(stream.tag), spans, firm[name] & kept[name])
    name = (np.cumsum(kept, dtype=np.int32) - 1)[name[mentions]]
    alone = (heads & opens)[mentions]
    return Names(
        keys[kept], firm[kept], is_given[kept], documents[kept], spans.take(mentions), name, alone, chunks, definitions
    )


def _documents(stream: Stream, spans: Spans, name: Array, size: int) -> Array:
    """In how many documents each name stands. A corpus of few long documents is counted in passages."""
    sentence = stream.sentence[spans.start]
    place = np.arange(len(stream.document)) - np.searchsorted(stream.document, stream.document)
    passage = np.cumsum(place % PASSAGE == 0)
    pairs = (name.astype(np.int64) << 32 | passage[sentence])[stream.fresh[sentence]]
    return np.bincount(distinct(pairs) >> 32, minlength=size)


def _holds_together(stream: Stream, linked: Spans, seen: Array, documents: Array, keys: Array) -> Array:
    """Whether names with small words inside are one name: "Bank of England" is, "Smith of Ohio" is not."""
    first_end = stream.skip(linked.start, Tag.NAME, most=9)
    last_start = stream.skip(linked.end - 1, *NOMINALS, step=-1, most=9) + 1
    counts = np.append(documents, 0)
    first, last = (
        counts[find(keys, name_keys(stream, part))]
        for part in (Spans(linked.start, np.maximum(first_end, linked.start + 1)), Spans(last_start, linked.end))
    )
    generic = stream.says("of for on", first_end) & stream.vocabulary["known"][stream.word[first_end - 1]]
    owned = stream.is_(first_end, Tag.POSSESSIVE) & ~stream.is_(linked.end - 1, Tag.NAME)
    rarer = np.where(
        stream.says("and", first_end), np.maximum(first, last), np.where(owned, first, np.minimum(first, last))
    )
    return (seen >= 2) & (generic | (seen >= LINKED_SHARE * rarer))


def _has_title(stream: Stream, spans: Spans, ordinary: Array) -> Array:
    """ "President Barack Obama" and "Mr Johnson" are mentions of what follows the title."""
    titles = stream.vocabulary.listed(TITLES)[stream.word] & shifted(stream.tag == Tag.NAME, 1)
    rank = np.flatnonzero(stream.vocabulary.listed(RANKS)[stream.word])
    last = stream.skip(rank + 1, Tag.NAME) - 1
    common = ordinary | (stream.vocabulary["known"] & (stream.vocabulary["tag"] == Tag.PLURAL))
    titles[rank] = (last > rank + 1) & ~common[stream.word[rank + 1]] & ~ordinary[stream.word[last]]
    titles[rank] &= ~stream.is_(rank - 1, Tag.ARTICLE)
    titles[rank] |= titles[rank - 1] & (last > rank)
    titles[rank - 1] &= last > rank  # "the Attorney General"
    return any_within(titles, spans.start, spans.end - 1)


def _headings(stream: Stream, spans: Spans, name: Array, ordinary: Array) -> Array:
    """Mentions of what owes its capitals to a heading: "Auditing Packages", which prose says only to quote it."""
    sentence = stream.sentence[spans.start]
    heading = (~stream.stopped & (np.diff(stream.opens, append=0) <= LONGEST_HEADING))[sentence]
    cell, quoted = stream.has(Mark.CELL, spans.start), stream.mark & Mark.QUOTED.value != 0
    opening = np.maximum(spans.start - LONGEST_HEADING // 2, stream.opens[sentence])
    cited = any_within(quoted, opening, spans.start + 1) & any_within(
        quoted, spans.end, spans.end + LONGEST_HEADING // 2
    )
    unspoken = (np.bincount(name, heading & ~cell) > 0) & (np.bincount(name, ~(heading | cell | cited)) == 0)
    first, last = stream.word[spans.start], stream.word[spans.end - 1]
    gerund, known = stream.vocabulary.matching("...ing$")[first], stream.vocabulary["known"][first]
    return unspoken[name] & np.where(ordinary[last], ordinary[first] | gerund, gerund & known)


def ordinary_words(stream: Stream) -> Array:
    """Which words are common nouns or adjectives, even with a capital: "Highway", "North", "French"."""
    vocabulary, uses = stream.vocabulary, stream.counts.uses
    small = vocabulary.ids(vocabulary.described["lower"])
    return vocabulary["known"] & ((uses[small] > COMMON_WORD * uses) | (vocabulary["tag"] == Tag.ADJECTIVE))


def _describing_words(stream: Stream) -> Array:
    """Adjectives that describe and do not classify: "severe" and "long", but not "renal"."""
    return (
        (stream.counts.graded > PREDICATIVE * stream.counts.uses)
        & among(stream.vocabulary["tag"], Tag.ADJECTIVE, Tag.PAST)
        & stream.vocabulary.matching(r"^\p{Ll}")
    )


def _bonded(stream: Stream, spans: Spans, name: Array, documents: Array, describes: Array) -> Array:
    """Mentions of phrases whose first word mostly serves this phrase: "myocardial infarction"."""
    first = stream.word[spans.start]
    uses = np.bincount(stream.lemmas.folded, stream.counts.uses)[stream.lemmas.folded[first]]
    bond = np.bincount(name, minlength=len(documents))[name] / uses
    return (documents[name] >= BONDED_DOCUMENTS) & (bond >= BOND * np.where(describes[first], 3, 1))


def _inside(size: int, spans: Spans, firm: Array) -> Array:
    """Which spans lie inside a longer, firm one."""
    reach = np.zeros(size, np.int32)
    np.maximum.at(reach, spans.start[firm], spans.end[firm])
    return (reach[spans.start] > spans.end) | (np.maximum.accumulate(reach, out=reach)[spans.start - 1] >= spans.end)

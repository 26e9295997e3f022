"""From a stream of tokens to a catalogue of concepts and their mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, count_pairs, find, lookup, paired
from learners.concepts.anaphors import find_anaphors
from learners.concepts.catalogue import Catalogue, Mentions
from learners.concepts.names import Names, find_names
from learners.concepts.senses import find_senses
from learners.concepts.synonyms import find_synonyms
from learners.corpus.abbreviations import find_abbreviations
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions, Wording
from learners.corpus.keys import occurrences
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream
from learners.corpus.topics import Topics, find_topics
from learners.snapshot import Snapshot, Term, concept_id

# Beside those that a person, a title or a definition vouches for, only the most mentioned concepts are kept.
MOST_UNDEFINED = 120_000
WORDS_A_CONCEPT = 200  # a larger corpus keeps more


@dataclass(frozen=True)
class Naming:
    """What people have said about names."""

    seeds: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    same: tuple[tuple[str, str], ...] = ()
    apart: tuple[tuple[str, str], ...] = ()
    unsplit: tuple[str, ...] = ()

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Naming":
        seeds = {name.name for label in snapshot.labels if label.seed for name in (label.subject, label.object) if name}
        same, apart = (
            tuple(sorted((word.first.name, word.second.name) for word in snapshot.identities if word.same == wanted))
            for wanted in (True, False)
        )
        unsplit = tuple(sorted(name for name, several in snapshot.senses.items() if not several))
        return cls(tuple(sorted(seeds)), tuple(sorted(snapshot.terms)), same, apart, unsplit)

    @property
    def names(self) -> list[str]:
        termed = (name for term in self.terms for name in (term.name, *term.synonyms))
        judged = (name for pair in self.same + self.apart for name in pair)
        return sorted({*self.seeds, *termed, *judged, *self.unsplit})


class Resolved(NamedTuple):
    catalogue: Catalogue
    mentions: Mentions
    chunks: Chunks
    definitions: Definitions
    topic: Array
    """The concept that each document is about, or -1."""


def resolve(stream: Stream, naming: Naming) -> Resolved:
    topics, abbreviations, typed = find_topics(stream), find_abbreviations(stream), naming.names
    said, which = occurrences(stream, typed)
    names = find_names(stream, topics, Spans.join(said, *abbreviations))
    number, name, count = count_pairs(which, names.of(said) + 1)
    usual = best_of(number, count)
    name_of = {
        typed[n]: found - 1 for n, found in zip(number[usual].tolist(), name[usual].tolist(), strict=True) if found
    }

    def pairs(listed: Sequence[tuple[str, str]]) -> Array:
        return np.array([(name_of[a], name_of[b]) for a, b in listed if a in name_of and b in name_of], int).reshape(
            -1, 2
        )

    spoken = [[name for name in (term.name, *term.synonyms) if name in name_of] for term in naming.terms]
    same = [*((group[0], other) for group in spoken for other in group[1:]), *naming.same]
    canonical, meaning = find_synonyms(names, topics, abbreviations, pairs(same), pairs(naming.apart))
    unsplit = canonical[[name_of[name] for name in naming.unsplit if name in name_of]]
    senses = find_senses(names, meaning, topics, canonical[names.of(topics.titled)], unsplit)
    concept = np.where(senses.of_mention < 0, meaning, len(names) + senses.of_mention)
    founder = np.append(np.arange(len(names)), senses.name)

    topic_mention = find(paired(*names.spans), paired(*topics.said))
    anaphors = find_anaphors(names, concept, topics, topic_mention)
    wanted = np.zeros(len(founder), bool)
    wanted[concept[np.isin(names.name, list(name_of.values()))]] = True
    wanted[concept[topic_mention[topic_mention >= 0]]] = True
    fresh = stream.fresh[stream.sentence[names.spans.start]]
    count, alone = (np.bincount(concept[counted], minlength=len(founder)) for counted in (fresh, fresh & names.alone))
    kept = np.flatnonzero(wanted | _worth_keeping(names, concept, count))

    text = _spellings(names, topics)
    labels = pl.Series(
        [senses.main_label.get(n, "") if n < len(names) else senses.label[n - len(names)] for n in kept.tolist()],
        dtype=pl.String,
    )
    table = pl.DataFrame({"old": kept, "name": text.gather(founder[kept]), "sense": labels, "main": kept < len(names)})
    owners = {
        canonical[name_of[group[0]]]: term
        for term, group in reversed(list(zip(naming.terms, spoken, strict=True)))
        if group
    }
    table = _with_unmentioned(table, naming, owners, name_of)
    old = table["old"].to_numpy()
    row = np.full(len(founder) + 1, -1, np.int32)
    row[old[old >= 0]] = np.flatnonzero(old >= 0)

    def by_row(values: Array, default: int) -> Array:
        return np.where(
            old >= 0, np.append(values, values[:1] if len(values) else 0)[np.append(founder, 0)[old]], default
        ).astype(values.dtype)

    named = row[concept] >= 0
    alias, aliased, times = count_pairs(names.name[named], row[concept][named])
    merged = (row[canonical[alias]] == aliased) & (old[aliased] != alias)
    aliases = pl.DataFrame({"name": text.gather(alias), "concept": aliased, "count": times, "merged": merged})
    base, lead = (np.where(part >= 0, row[canonical[part]], -1) for part in _parts(names))
    catalogue = Catalogue(
        ids=table["id"].to_list(),
        name=table["name"],
        sense=table["sense"],
        count=np.where(old >= 0, np.append(count, 0)[old], 0),
        alone=np.where(old >= 0, np.append(alone, 0)[old], 0),
        proper=table["name"].str.contains(r"(^| )[^\p{Ll} ]*\p{Lu}\S+( \p{Lu}| \d+)?$").to_numpy(),
        firm=by_row(names.firm, True),
        given=by_row(names.given, True),
        base=by_row(base, -1),
        lead=by_row(lead, -1),
        aliases=aliases,
        typed=_typed_meanings(name_of, alias, aliased, times),
    )
    start, end = (np.append(own, more) for own, more in zip(names.spans, anaphors.spans, strict=True))
    rows = row[np.append(concept, concept[anaphors.antecedent])]
    every = Mentions(
        start, end, rows, names.chunks.at[end - 1], stream.sentence[start], np.arange(len(start)) >= len(concept)
    )
    usable = np.flatnonzero((rows >= 0) & ~np.isin(end, anaphors.spans.end) | (every.anaphor & (rows >= 0)))
    topic = lookup(topics.document, row[np.append(concept, -1)[topic_mention]], np.arange(len(stream.keys)))
    return Resolved(
        catalogue, every.take(usable[np.argsort(start[usable], kind="stable")]), names.chunks, names.definitions, topic
    )


def _worth_keeping(names: Names, concept: Array, count: Array) -> Array:
    stream, definitions = names.chunks.stream, names.definitions
    defined = (
        np.isin(names.spans.end - 1, definitions.thing[definitions.wording != Wording.TITLE]) & names.firm[names.name]
    )
    kept = np.bincount(concept[defined], minlength=len(count)) > 0
    room = max(MOST_UNDEFINED, len(stream.word) // WORDS_A_CONCEPT)
    weight = count * np.append(np.where(names.firm, 2, 1), np.full(len(count) - len(names), 2))
    rest = np.sort(weight[~kept])[::-1]
    return kept | (weight > (rest[room] if len(rest) > room else 0))


def _spellings(names: Names, topics: Topics) -> pl.Series:
    """How each name is best written: in the singular if the corpus has that, and then as it mostly is."""
    stream = names.chunks.stream
    spans = Spans(*(np.append(own, titled) for own, titled in zip(names.spans, topics.titled, strict=True)))
    name = np.append(names.name, names.of(topics.titled))
    first, last = stream.word[spans.start], stream.word[spans.end - 1]
    singular = stream.lemmas.singular[last] == stream.lemmas.folded[last]
    forms = pl.DataFrame({"name": name, "first": first, "last": last, "singular": singular}).with_row_index("at")
    forms = forms.group_by("name", "first", "last").agg(pl.col("at").min(), pl.col("singular").first(), count=pl.len())
    weight = forms["count"].to_numpy() * np.where(forms["singular"].to_numpy(), 20, 1)
    at = forms["at"].to_numpy()
    best = at[best_of(forms["name"].to_numpy(), weight, -at.astype(np.int64))]
    text = stream.texts(spans.take(best))
    # "Hero of Alexandria" lost its capital at the start of a sentence.
    titled = pl.Series(stream.is_(spans.end[best] - 1, Tag.NAME) & names.given[name[best]]) & text.str.contains(
        r"^\p{Ll}+('s)? .*\p{Lu}\p{Ll}+$"
    )
    text = (text.str.head(1).str.to_uppercase() + text.str.slice(1)).zip_with(titled, text)
    return pl.Series([""] * len(names), dtype=pl.String).scatter(name[best], text)


def _parts(names: Names) -> tuple[Array, Array]:
    """For each name, the longest name that ends it, and the longest that starts it."""
    start, end = names.example
    base, lead = np.full(len(names), -1), np.full(len(names), -1)
    for cut in range(4, 0, -1):
        longer = np.flatnonzero((end - start > cut) & (names.counts > 0))
        for found, part in (
            (base, Spans(start[longer] + cut, end[longer])),
            (lead, Spans(start[longer], end[longer] - cut)),
        ):
            name = names.of(part)
            found[longer[name >= 0]] = name[name >= 0]
    return base, lead


def _with_unmentioned(
    table: pl.DataFrame, naming: Naming, owners: dict[int, Term], name_of: dict[str, int]
) -> pl.DataFrame:
    """Give each concept its id, add those that people named and the corpus does not, and put all in order."""
    rows = []
    for old, name, sense, main in table.iter_rows():
        term = owners.get(old)
        rows.append(
            (old, term.name if term else name, sense, term.id if term else concept_id(name, "" if main else sense))
        )
    placed = {term.id for term in owners.values()}
    rows += [(-1, term.name, "", term.id) for term in naming.terms if term.id not in placed]
    termed = {name for term in naming.terms for name in (term.name, *term.synonyms)}
    rows += [(-1, name, "", concept_id(name)) for name in naming.seeds if name not in name_of and name not in termed]
    schema = {"old": pl.Int64, "name": pl.String, "sense": pl.String, "id": pl.String}
    return pl.DataFrame(rows, schema, orient="row").unique("id", keep="first").sort("name", "sense", "id")


def _typed_meanings(name_of: dict[str, int], alias: Array, concept: Array, times: Array) -> dict[str, list[int]]:
    meanings = {}
    for typed, name in name_of.items():
        among = slice(*np.searchsorted(alias, [name, name + 1]))
        if found := concept[among][np.argsort(-times[among], kind="stable")].tolist():
            meanings[typed] = found
    return meanings

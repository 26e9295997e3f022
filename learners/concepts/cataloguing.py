"""The concepts worth keeping, each with its best name and its id, in an order that follows from those alone."""

from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, count_pairs
from learners.concepts.catalogue import Catalogue
from learners.concepts.known import Known
from learners.concepts.names import Names
from learners.concepts.naming import Typed
from learners.concepts.senses import Senses
from learners.corpus.definitions import Wording
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans
from learners.corpus.topics import Topics
from learners.snapshot import concept_id

# Beside those that a person, a title or a definition vouches for, only the most mentioned concepts are kept.
MOST_UNDEFINED = 120_000
WORDS_A_CONCEPT = 200  # a larger corpus keeps more
_PROPER = r"(^| )[^\p{Ll} ]*\p{Lu}\S+( \p{Lu}| \d+)?$"


class Things(NamedTuple):
    """Concepts before any is dropped: the canonical names, numbered as names are, and then their other senses."""

    names: Names
    topics: Topics
    canonical: Array
    senses: Senses
    of_mention: Array

    @property
    def founder(self) -> Array:
        """Each thing's name."""
        return np.append(np.arange(len(self.names)), self.senses.name)

    @property
    def fresh(self) -> Array:
        """Which mentions are no repeats."""
        stream = self.names.chunks.stream
        return stream.fresh[stream.sentence[self.names.spans.start]]

    def tally(self, mentions: Array) -> Array:
        return np.bincount(self.of_mention[mentions], minlength=len(self.names) + len(self.senses.name))


def worth_keeping(things: Things, typed: Typed, topical: Array, known: Known, least: int) -> tuple[Array, int]:
    """Which things are kept, and the weight, no less than `least`, that one must pass if nothing vouches for it.

    `topical` are the things that documents are about.
    """
    names, thing, count = things.names, things.of_mention, things.tally(things.fresh)
    definitions = names.definitions
    defined = np.isin(names.spans.end - 1, definitions.thing[definitions.wording != Wording.TITLE])
    kept = np.bincount(thing[defined & names.firm[names.name]], minlength=len(count)) > 0
    room = max(MOST_UNDEFINED, len(names.chunks.stream.word) // WORDS_A_CONCEPT)
    weight = count * np.append(np.where(names.firm, 2, 1), np.full(len(count) - len(names), 2))
    rest = np.sort(weight[~kept])[::-1]
    least = max(least, int(rest[room]) if len(rest) > room else 0)
    kept |= weight > least
    kept[topical] = kept[thing[np.isin(names.name, list(typed.name_of.values()))]] = True
    kept[thing[known.concept[names.name] >= 0]] = True
    return kept, least


def catalogue(things: Things, typed: Typed, kept: Array, counted: Array) -> tuple[Catalogue, Array]:
    """The catalogue, and each thing's row in it or -1. `counted` says which documents' mentions count."""
    names, thing, founder = things.names, things.of_mention, things.founder
    fresh = things.fresh & counted[names.document]
    count, alone = things.tally(fresh), things.tally(fresh & names.alone)

    text = _spellings(names, things.topics)
    table = _identified(things, typed, np.flatnonzero(kept), text)
    old = table["thing"].to_numpy()
    row = np.full(len(founder) + 1, -1, np.int32)
    row[old[old >= 0]] = np.flatnonzero(old >= 0)

    def of_founder(values: Array, unmentioned: int) -> Array:
        return np.append(values[founder], unmentioned).astype(values.dtype)[old]

    named = row[thing] >= 0
    alias, aliased, times = count_pairs(names.name[named], row[thing][named])
    merged = row[things.canonical[alias]] == aliased
    base, lead = (np.where(part >= 0, row[things.canonical[part]], -1) for part in _parts(names))
    spelled = text.gather(alias)
    absorbed = [concept_id(name) if whole else None for name, whole in zip(spelled, merged.tolist(), strict=True)]
    return Catalogue(
        ids=table["id"].to_list(),
        name=table["name"],
        sense=table["sense"],
        count=np.append(count, 0)[old],
        alone=np.append(alone, 0)[old],
        proper=table["name"].str.contains(_PROPER).to_numpy(),
        firm=of_founder(names.firm, True),
        base=of_founder(base, -1),
        lead=of_founder(lead, -1),
        aliases=pl.DataFrame(
            {"name": spelled, "concept": aliased, "count": times, "absorbed": absorbed, "key": names.keys[alias]},
            schema_overrides={"absorbed": pl.String},
        ),
        typed=_typed_meanings(typed.name_of, alias, aliased, times),
    ), row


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


def _identified(things: Things, typed: Typed, kept: Array, text: pl.Series) -> pl.DataFrame:
    """Give each thing its id, add the seeds that the corpus does not name, and put all in order."""
    senses, mains, naming = things.senses, len(things.names), typed.naming
    owners = {int(things.canonical[found[0]]): term for term, found in reversed(typed.terms.items())}
    seeded = _seeded(things, typed)
    rows = []
    for thing, name in zip(kept.tolist(), text.gather(things.founder[kept]), strict=True):
        if thing >= mains:
            rows.append((thing, name, senses.label[thing - mains], concept_id(name, senses.label[thing - mains])))
        elif term := owners.get(thing):
            rows.append((thing, term.name, senses.main_label.get(thing, ""), term.id))
        else:
            shown = text[seeded[thing]] if thing in seeded else name
            rows.append((thing, shown, senses.main_label.get(thing, ""), concept_id(name)))
    seeds = set(naming.seeds)
    terms = [term for term in naming.terms if term in typed.terms or not seeds.isdisjoint((term.name, *term.synonyms))]
    rows += [(-1, term.name, "", term.id) for term in terms]
    placed = {name for term in terms for name in (term.name, *term.synonyms)} | set(typed.name_of)
    rows += [(-1, name, "", concept_id(name)) for name in naming.seeds if name not in placed]
    schema = {"thing": pl.Int64, "name": pl.String, "sense": pl.String, "id": pl.String}
    return pl.DataFrame(rows, schema, orient="row").unique("id", keep="first").sort("name", "sense", "id")


def _seeded(things: Things, typed: Typed) -> dict[int, int]:
    """For things that a seed was merged into, the seed's name; unless their own is a title, or a person gave it too."""
    given = typed.found((*typed.naming.seeds, *(kept for kept, _ in typed.naming.same)))
    settled = {*things.names.of(things.topics.titled).tolist(), *given}
    merged = {int(things.canonical[name]): name for name in typed.found(typed.naming.seeds)}
    return {thing: name for thing, name in merged.items() if thing not in settled}


def _typed_meanings(name_of: dict[str, int], alias: Array, concept: Array, times: Array) -> dict[str, list[int]]:
    meanings = {}
    for typed, name in name_of.items():
        among = slice(*np.searchsorted(alias, [name, name + 1]))
        if found := concept[among][np.argsort(-times[among], kind="stable")].tolist():
            meanings[typed] = found
    return meanings

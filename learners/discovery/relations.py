"""New relations: the clusters of wordings that join many members of two categories.

A cluster is dropped if a relation of the ontology has its cue, or gives its subjects the same objects. But one that
picks one pair from many, as "capital" does among the cities of a country, is a relation of its own.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import chain, count

import numpy as np
import polars as pl

from learners.corpus.lemmas import stemmed
from learners.discovery.clusters import Cluster, find_clusters, says_the_same
from learners.discovery.knowledge import Knowledge
from learners.discovery.proposal import SEEDS, SENTENCES, Proposal, camel_case
from learners.discovery.wordings import Said
from learners.ontology import Relation, with_article, words_of

MOST = 30
FEWEST_SEEDS = 5
HALF_WORTH = 15  # pairs
IMPLIED = 0.85  # the agreement at which a wider relation is its parent
WIDE_REACH = 0.1  # the share of the domain that has an object, times the share of the range that has a subject
REPEATED = 0.87  # what is left of the merit, for each better proposal with the same categories or phrase


def propose_relations(known: Knowledge, said: Said, settled: Sequence[Proposal]) -> list[Proposal]:
    found: list[tuple[Proposal, Relation]] = []
    clusters = [(_merit(cluster, known), cluster) for cluster in find_clusters(known, said)]
    for merit, cluster in sorted(clusters, key=lambda each: -each[0])[: 3 * MOST]:
        if not merit:
            break
        if any(_is_again(cluster, earlier, known) for earlier in settled) or not (new := _uncovered(cluster, known)):
            continue
        relation = _declaration(new, known, {earlier.name for _, earlier in found})
        if len(seeds := _seeds(new, known, relation)) < FEWEST_SEEDS:
            continue
        repeats = sum(
            {earlier.domain, earlier.range} == {new.domain, new.range} or earlier.phrase == relation.phrase
            for _, earlier in found
        )
        shown = seeds["row"].to_numpy()[:SENTENCES]
        proposal = Proposal(
            merit * REPEATED**repeats,
            f"The text says this of {len(new.pairs):,} pairs.",
            tuple(known.names(*pair) for pair in seeds.select("subject", "object").iter_rows()),
            known.evidence(said.subjects.take(shown), said.objects.take(shown)),
            new.cues,
            relation=relation,
        )
        found.append((proposal, relation))
    return nlargest(MOST, (proposal for proposal, _ in found), key=lambda proposal: proposal.merit)


def _merit(cluster: Cluster, known: Knowledge) -> float:
    """Many pairs of many things, which take in much of their categories, in words that are not said of everything."""
    pairs = cluster.pairs
    size = min(len(pairs), 5 * pairs.variety)
    sides = (pairs, cluster.domain), (pairs.turned, cluster.range)
    reach = np.prod([known.renown[[*side.objects]].sum() / known.renown[known.members[of]].sum() for side, of in sides])
    telling = np.sqrt(cluster.typical)
    if cluster.placing:  # Anything is "in" something, so only the noun before it can tell.
        within, own_noun = cluster.domain == cluster.range, _has_own_noun(cluster, known)
        if within and not own_noun:
            return 0.0
        telling = 0.7 if own_noun and not within else 0
    return float(size / (size + HALF_WORTH) * (0.6 + 0.4 * telling) * min(reach / WIDE_REACH, 1) ** 0.06)


def _uncovered(cluster: Cluster, known: Knowledge) -> Cluster | None:
    """The cluster, under any relation of which it is a part; or nothing, if the ontology has it already."""
    parents = []
    for relation in known.ontology.relations:
        forward = known.related(cluster.domain, relation.domain) and known.related(cluster.range, relation.range)
        backward = known.related(cluster.domain, relation.range) and known.related(cluster.range, relation.domain)
        if not (forward or backward):
            continue
        words = re.findall(r"\w+", f"{relation.template.lower()} {words_of(relation.name)}")
        narrower = {relation.domain, relation.range} <= {
            *known.ontology.lineage(cluster.domain),
            *known.ontology.lineage(cluster.range),
        }
        believed = known.pairs[relation.name]
        if cluster.cues[0] in stemmed(pl.Series(words)) and (forward or not cluster.placing):
            return None
        if narrower and says_the_same(cluster.pairs, believed):
            return None
        if narrower and forward and cluster.pairs.agreement(believed) >= IMPLIED:
            parents.append(relation.name)
    return replace(cluster, parents=tuple(parents))


def _is_again(cluster: Cluster, earlier: Proposal, known: Knowledge) -> bool:
    """Whether it has an earlier proposal's cue, and its categories or its seeds."""
    if not earlier.relation or (cluster.cues[0] not in earlier.words and earlier.words[0] not in cluster.cues):
        return False
    ends = [(earlier.relation.domain, earlier.relation.range), (earlier.relation.range, earlier.relation.domain)]
    if (cluster.domain, cluster.range) in ends:
        return True
    named = {frozenset(known.names(*pair)) for pair in cluster.pairs.counts}
    return 3 * sum(frozenset(seed) in named for seed in earlier.seeds) >= len(earlier.seeds)


def _declaration(cluster: Cluster, known: Knowledge, taken: set[str]) -> Relation:
    pairs, phrase = cluster.pairs, _phrase(cluster, known)
    words = re.sub(r"^(is|was) |\b(an?|the) ", "", phrase)
    subject, object_ = words_of(cluster.domain), words_of(cluster.range)
    names = [words, f"{words} {object_}", f"{subject} {words} {object_}"]
    if cluster.placing:
        names = [f"{subject} {cluster.cues[0]} {object_}"]
    options = map(camel_case, chain(names, (f"{names[-1]} {number}" for number in count(2))))
    symmetric = cluster.domain == cluster.range and pairs.symmetric
    return Relation(
        next(name for name in options if name not in taken and known.ontology.is_free(name)),
        cluster.domain,
        cluster.range,
        f"{{subject}} {phrase} {{object}}",
        parents=cluster.parents,
        functional=not symmetric and pairs.functional,
        inverse_functional=not symmetric and pairs.turned.functional,
        symmetric=symmetric,
    )


def _phrase(cluster: Cluster, known: Knowledge) -> str:
    """The one that most subjects have. A cue that only places things keeps no noun but the domain's own."""
    phrases = cluster.said.filter(pl.col("phrase") != "").group_by("phrase").agg(uses=pl.col("subject").n_unique())
    uses = dict(phrases.sort("phrase").iter_rows())
    phrase = max(uses, key=lambda each: (uses[each], -len(each)))
    if cluster.placing:
        noun = [with_article(known.nouns[cluster.domain][0])] if _has_own_noun(cluster, known) else []
        return " ".join(["is", *noun, cluster.cues[0]])
    # "Married to" is a participle, if the text says "was married to" an eighth as often.
    return next((f"{be} {phrase}" for be in ("is", "was") if 8 * uses.get(f"{be} {phrase}", 0) >= uses[phrase]), phrase)


def _has_own_noun(cluster: Cluster, known: Knowledge) -> bool:
    """Whether the text says "is a river in" of rivers, and not "is a politician in" of people."""
    nouns = [f" {noun.split()[-1].lower()} " for noun in known.nouns[cluster.domain]]
    return 5 * cluster.said["phrase"].str.contains_any(nouns).sum() >= len(cluster.said)


def _seeds(cluster: Cluster, known: Knowledge, relation: Relation) -> pl.DataFrame:
    """Pairs of well-known things that several documents join, each with its plainest occasion's `row`."""
    phrased = pl.format("{{subject}} {} {{object}}", "phrase") == relation.phrase
    # What was so may be so no longer: Kyoto was the capital of Japan.
    outdated = pl.col("phrase").str.starts_with("was ") & relation.phrase.startswith("{subject} is ")
    said = cluster.said.filter(~outdated).with_columns(plain=phrased.cast(int) + pl.col("named"))
    pairs = (
        said.sort("plain", "row", descending=[True, False])
        .group_by("subject", "object", maintain_order=True)
        .agg(pl.col("row", "plain").first(), documents=pl.col("document").n_unique())
    )
    subject, object_, documents, plain = pairs.select("subject", "object", "documents", "plain").to_numpy().T
    merit = (np.log1p(documents) + 0.15 * plain) * np.sqrt(known.renown[subject] * known.renown[object_])
    merit *= known.as_seed[subject] * known.as_seed[object_]
    uses = 1 if cluster.pairs.variety >= 3 * SEEDS else 2
    most = (1 if relation.functional else uses), (1 if relation.inverse_functional else uses)
    chosen: list[int] = []
    for at in np.argsort(-merit, kind="stable")[: np.count_nonzero(merit)].tolist():
        used = np.sum(subject[chosen] == subject[at]), np.sum(object_[chosen] == object_[at])
        mirrored = np.any((subject[chosen] == object_[at]) & (object_[chosen] == subject[at]))
        if used[0] < most[0] and used[1] < most[1] and not mirrored:
            chosen.append(at)
        if len(chosen) == SEEDS:
            break
    return pairs[chosen]

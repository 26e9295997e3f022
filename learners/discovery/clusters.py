"""Clusters of wordings that say the same of two categories, after NELL's OntExt.

Wordings belong together if they share a cue, or if they give their subjects the same objects.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from learners.discovery.knowledge import Knowledge
from learners.discovery.pairs import Pairs
from learners.discovery.wordings import PLACING, Said

MOST = 600  # cues that are looked at, those with most pairs
FEWEST_PAIRS = 3  # of a cue
AGREEMENT = 0.55  # the share of their common subjects on whose object two wordings must agree, to say the same


@dataclass(frozen=True, eq=False)
class Cluster:
    domain: str
    range: str
    cues: tuple[str, ...]
    said: pl.DataFrame
    """The occasions of its leading cue, as `Said` has them, but with the relation's own subject and object."""
    typical: float
    """The share of that cue's pairs that lie between these two categories."""
    parents: tuple[str, ...] = ()

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(self.said)

    @property
    def placing(self) -> bool:
        """Whether its cue is a bare preposition."""
        return self.cues[0] in PLACING


def find_clusters(known: Knowledge, said: Said) -> list[Cluster]:
    return _merged(_by_cue(known, said.table))


def _by_cue(known: Knowledge, table: pl.DataFrame) -> Iterator[Cluster]:
    """A cluster for each cue and pair of categories, in the direction of its commonest phrase."""
    names, narrowest = pl.Series(sorted(known.members), dtype=pl.String), known.narrowest
    table = table.with_columns(
        domain=names.gather(narrowest[table["subject"].to_numpy()]),
        range=names.gather(narrowest[table["object"].to_numpy()]),
    )
    table = _lifted(known, _lifted(known, table, "domain", "range"), "range", "domain")
    # "Causes" and "is caused by" are one relation. A preposition is another relation in each direction.
    backward = (
        pl.when(pl.col("domain") == pl.col("range")).then("passive").otherwise(pl.col("domain") > pl.col("range"))
    )
    group = ("cue", "low", "high", "side")
    table = table.with_columns(
        backward=backward,
        low=pl.min_horizontal("domain", "range"),
        high=pl.max_horizontal("domain", "range"),
        side=backward & pl.col("cue").is_in(PLACING),
        pair=pl.min_horizontal("subject", "object") * len(known.index) + pl.max_horizontal("subject", "object"),
    )
    table = table.with_columns(size=pl.col("pair").n_unique().over(group), all=pl.col("pair").n_unique().over("cue"))
    groups = table.filter(pl.col("size") >= FEWEST_PAIRS).sort(-pl.col("size").cast(int), *group, "row")
    for said in groups.partition_by(group)[:MOST]:
        phrased = said.filter(pl.col("phrase") != "")
        if not len(phrased):
            continue
        usual = phrased.filter(pl.col("backward") == (phrased["backward"].cast(int).sum() * 2 > len(phrased)))
        same = pl.col("backward") == usual["backward"][0]
        turned = said.select(
            "row",
            "document",
            "named",
            phrase=pl.when(same).then("phrase").otherwise(pl.lit("")),
            subject=pl.when(same).then("subject").otherwise("object"),
            object=pl.when(same).then("object").otherwise("subject"),
        )
        yield Cluster(
            usual["domain"][0], usual["range"][0], (said["cue"][0],), turned, said["size"][0] / said["all"][0]
        )


def _lifted(known: Knowledge, table: pl.DataFrame, side: str, other: str) -> pl.DataFrame:
    """Writers are born in cities, but so are many more people: the wording then goes with the wider category."""
    counts = table.group_by("cue", side, other).len()
    lineages = [(name, above) for name in known.members for above in known.ontology.lineage(name)]
    above = pl.DataFrame(lineages, {side: pl.String, "above": pl.String}, orient="row")
    options = counts.drop("len").join(above, on=side).join(counts.rename({side: "above"}), on=("cue", "above", other))
    best = options.sort("len", "above").group_by("cue", side, other).agg(pl.col("above").last())
    return table.join(best, on=("cue", side, other)).with_columns(pl.col("above").alias(side)).drop("above")


def _merged(clusters: Iterator[Cluster]) -> list[Cluster]:
    """From the largest down, each joins an earlier one that says the same."""
    between: dict[frozenset[str], list[Cluster]] = {}
    for cluster in clusters:
        earlier = between.setdefault(frozenset((cluster.domain, cluster.range)), [])
        same = (at for at, other in enumerate(earlier) if _absorbs(other, cluster))
        if (at := next(same, None)) is None:
            earlier.append(cluster)
        else:
            earlier[at] = replace(earlier[at], cues=earlier[at].cues + cluster.cues)
    return [cluster for alike in between.values() for cluster in alike]


def _absorbs(larger: Cluster, cluster: Cluster) -> bool:
    """A president is a politician in the same country, so a bare preposition must be far commoner to stand for both."""
    outweighs = not larger.placing or len(larger.pairs) >= 3 * len(cluster.pairs)
    return outweighs and says_the_same(cluster.pairs, larger.pairs)


def says_the_same(pairs: Pairs, others: Pairs) -> bool:
    return any(each.agreement(others) >= AGREEMENT and not each.singles_out(others) for each in (pairs, pairs.turned))

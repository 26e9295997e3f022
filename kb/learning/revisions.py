"""Which findings differ enough from the stored rows to be written.

Scores tremble a little in every iteration. Rewriting each row for that would cost as much as the first iteration did,
and tell nobody anything.
"""

from collections.abc import Collection, Iterator
from math import log
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
from django.db.models import Q, QuerySet

from kb import bulk
from kb.models import Belief
from kb.rulings import Catalogue, confidence
from learners.outcome import Finding, Outcome
from learners.snapshot import Claim

BELIEF_TREMBLE = 0.2
"""In log odds, since beliefs are ranked by differences near 1. Any change in the first two decimals also counts."""
CANDIDATE_TREMBLE = 0.02

_encode = msgspec.json.Encoder(enc_hook=lambda value: value.item()).encode  # The hook is for numpy's numbers.


class Row(NamedTuple):
    """The columns of a belief that say how it stands. The default is a claim that has no row."""

    id: int = 0
    learned: str = ""
    ruling: str = ""
    probability: float = 0.0
    promoted: int | None = None
    digest: int = 0

    @property
    def status(self) -> str:
        return self.ruling or self.learned

    @property
    def confidence(self) -> float:
        return confidence(self.ruling, self.probability)


class Revision(NamedTuple):
    claim: Claim
    old: Row
    new: Row
    finding: Finding | None


def revisions(catalogue: Catalogue, number: int, outcome: Outcome, vacated: Collection[Claim]) -> Iterator[Revision]:
    """`vacated` are the claims whose labels are about to move to others."""
    # Rows that only hold a label may be many, and matter only where there is a finding for them.
    bare = Q(learned="", digest=0) & ~Q(ruling="")
    stored = _rows(catalogue, Belief.objects.current().exclude(bare))
    for subjects in bulk.batches(
        {finding.claim.subject for finding in outcome.findings if finding.claim not in stored}
    ):
        stored |= _rows(catalogue, Belief.objects.current().filter(bare, subject__in=subjects))
    labelled, absent = set(outcome.labelled.values()), Row()
    for finding in outcome.findings:
        row = stored.pop(finding.claim, None)
        old = Row._make(row) if row else absent
        probability, digest = float(finding.probability), _digest(finding)
        learned = "believed" if finding.believed else "candidate"
        if finding.claim in labelled or (old.ruling and finding.claim not in vacated):
            # The finding only echoes the label. What was learned before it is kept, for when it is undone.
            if digest != old.digest:
                kept = old.probability if old.learned else probability
                yield Revision(finding.claim, old, old._replace(probability=kept, digest=digest), finding)
        elif learned != old.learned or digest != old.digest or _moved(old.probability, probability, finding.believed):
            promoted = (old.promoted or number) if finding.believed else None
            yield Revision(finding.claim, old, Row(0, learned, old.ruling, probability, promoted, digest), finding)
    for (predicate, subject, object), row in stored.items():
        old = Row._make(row)
        if predicate and (old.learned or old.digest or not old.ruling):
            yield Revision(Claim(predicate, subject, object), old, Row(ruling=old.ruling), None)


def _rows(catalogue: Catalogue, beliefs: QuerySet[Belief]) -> dict[tuple[str | None, str, str], tuple[Any, ...]]:
    columns = beliefs.values_list("predicate", "subject", "object", *Row._fields).iterator(chunk_size=10_000)
    return {(catalogue.names.get(row[0]), row[1], row[2] or ""): row[3:] for row in columns}


def explanation(finding: Finding | None) -> str:
    """The finding's `Reasons`, as JSON."""
    if finding is None:
        return ""
    scores = {reader: round(float(score), 3) for reader, score in finding.scores.items()}
    return _encode(
        (scores, finding.evidence, finding.inference, finding.obstacle, finding.rival, finding.leans_on)
    ).decode()


def _digest(finding: Finding) -> int:
    teachers = sorted(finding.leans_on) if finding.believed else ()
    return crc32(
        _encode(
            (sorted(finding.scores), finding.evidence, finding.inference, finding.obstacle, finding.rival, teachers)
        )
    )


def _moved(old: float, new: float, believed: bool) -> bool:
    if not believed:
        return abs(new - old) >= CANDIDATE_TREMBLE
    return round(old, 2) != round(new, 2) or abs(_log_odds(new) - _log_odds(old)) >= BELIEF_TREMBLE


def _log_odds(probability: float) -> float:
    return log((probability + 1e-6) / (1 - probability + 1e-6))

"""Every estimator behind one call, which also withholds the numbers that no method could support."""

from collections.abc import Sequence
from enum import StrEnum

from learners.errors import InputError
from learners.integration.accuracy import bayesian, default, dependent, independent, logical
from learners.integration.accuracy.votes import LEAST_VIEWS, LEAST_VOTES, Constraints, Estimate, Votes


class Method(StrEnum):
    DEFAULT = "default"
    INDEPENDENT = "independent"
    DEPENDENT = "dependent"
    BAYESIAN = "bayesian"
    LOGICAL = "logical"


def estimate(
    tasks: Sequence[Votes],
    method: Method = Method.DEFAULT,
    *,
    families: Sequence[Sequence[str]] = (),
    constraints: Constraints | None = None,
) -> list[Estimate]:
    """One estimate for each of these related tasks. `families` are readers known to share their mistakes."""
    if families and method != Method.DEFAULT:
        raise InputError("Only the default method takes families of voters.")
    if constraints and any(constraints) and method != Method.LOGICAL:
        raise InputError("Only the logical method takes exclusions and subsets. Add --method logical.")
    match Method(method):
        case Method.DEFAULT:
            estimates = default.estimate(tasks, families)
        case Method.INDEPENDENT:
            estimates = independent.estimate(tasks)
        case Method.DEPENDENT:
            estimates = dependent.estimate(tasks)
        case Method.BAYESIAN:
            estimates = bayesian.estimate(tasks)
        case Method.LOGICAL:
            estimates = logical.estimate(tasks, constraints)
    return [result.withhold(_unsupported(votes, method)) for votes, result in zip(tasks, estimates, strict=True)]


def _unsupported(votes: Votes, method: Method) -> dict[str, str]:
    signs, _, counts, _ = tally = votes.tally
    shared = tally.overlaps() >= LEAST_VOTES
    uses_labels = method not in (Method.INDEPENDENT, Method.DEPENDENT)
    anchored = uses_labels and tally.anchored()
    by_chance = not anchored and not votes.beats_chance()
    reasons = {}
    for reader, voted, company in zip(votes.readers, counts @ abs(signs), shared.sum(axis=0), strict=True):
        if voted < LEAST_VOTES:
            reasons[reader] = f"it takes {LEAST_VOTES} votes, and there are {voted:.0f}"
        elif company < LEAST_VIEWS and not anchored:
            reasons[reader] = f"it takes {LEAST_VIEWS} voters with {LEAST_VOTES} rows in common" + (
                f", or {LEAST_VOTES} known labels with both answers among them" if uses_labels else ""
            )
        elif by_chance:
            reasons[reader] = "the voters agree no more than chance would have them"
    return reasons

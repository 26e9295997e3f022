"""Errors that may depend on each other, but as little as the agreement rates allow (Platanios, Blum, Mitchell 2014).

    minimise  sum (e_ij - e_i e_j)^2   such that   a_ij = 1 - e_i - e_j + 2 e_ij

`e_ij` is the rate at which two readers err together. The equalities give it in terms of the `e_i`, which leaves a small
problem in those alone, with each `e_ij` between 0 and `min(e_i, e_j)`, and no reader worse than chance.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from learners.integration.accuracy.votes import Estimate, Floats, Rates, Votes


def estimate(tasks: Sequence[Votes]) -> list[Estimate]:
    return [_estimate(votes) for votes in tasks]


def _estimate(votes: Votes) -> Estimate:
    agreements = votes.tally.agreements()
    first, second = np.nonzero(np.triu(~np.isnan(agreements), 1))
    if not first.size:
        return Estimate({}, dict.fromkeys(votes.readers, "no two voters share enough rows"))
    disagreements = 1 - agreements[first, second]
    one, other = np.eye(len(votes.readers))[first], np.eye(len(votes.readers))[second]

    def dependence(errors: Floats) -> tuple[float, Floats]:
        surplus = (errors[first] + errors[second] - disagreements) / 2 - errors[first] * errors[second]
        slopes = surplus * (1 - 2 * errors[second]) @ one + surplus * (1 - 2 * errors[first]) @ other
        return float(surplus @ surplus), slopes

    result = minimize(
        dependence,
        np.full(len(votes.readers), min(disagreements.max() / 2, 0.45)),
        jac=True,
        method="SLSQP",
        bounds=[(0, 0.5)] * len(votes.readers),
        constraints=[
            LinearConstraint(one + other, lb=disagreements),
            LinearConstraint(np.vstack([one - other, other - one]), ub=np.tile(disagreements, 2)),
        ],
        options={"ftol": 1e-14, "maxiter": 500},
    )
    if not result.success:
        return Estimate({}, dict.fromkeys(votes.readers, f"no error rates fit the agreement rates ({result.message})"))
    return Estimate({reader: Rates(float(error)) for reader, error in zip(votes.readers, result.x, strict=True)})

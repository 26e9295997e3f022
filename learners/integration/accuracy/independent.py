"""The closed form for three readers that err independently and beat chance.

Two such readers agree at the rate `a_ij = 1 - e_i - e_j + 2 e_i e_j`, that is `2 a_ij - 1 = (1 - 2 e_i)(1 - 2 e_j)`.
Three pairs give three equations for three unknowns. With more readers, each gets the median over its triples.
"""

from collections.abc import Sequence

import numpy as np

from learners.integration.accuracy.votes import Estimate, Rates, Votes


def estimate(tasks: Sequence[Votes]) -> list[Estimate]:
    return [_estimate(votes) for votes in tasks]


def _estimate(votes: Votes) -> Estimate:
    margins = 2 * votes.tally.agreements() - 1
    np.fill_diagonal(margins, np.nan)
    margins[margins <= 0] = np.nan
    rates, reasons = {}, {}
    for reader, margin in zip(votes.readers, margins, strict=True):
        squares = np.outer(margin, margin) / margins
        if np.isnan(squares).all():
            reasons[reader] = "it is in no trio of voters that agree on most of their shared rows"
        else:
            rates[reader] = Rates(float(1 - np.sqrt(min(np.nanmedian(squares), 1))) / 2)
    return Estimate(rates, reasons)

"""Each reader's error rate from how often readers agree, with few labels or none."""

from learners.integration.accuracy.methods import Method, estimate
from learners.integration.accuracy.votes import Constraints, Estimate, Rates, Votes

__all__ = ["Constraints", "Estimate", "Method", "Rates", "Votes", "estimate"]

"""What a relation's plain wording says of its arguments' categories.

All that the text has on "Pladis" may be that someone is its chief executive. That makes it likelier a company.
"""

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array
from learners.corpus.index import Index
from learners.views.kinds import kinds

LIFT = 1.5  # log-odds
WELL_ATTESTED = 12  # mentions; of such a name the readers know more than one sentence can add


def vouched_for(index: Index, concepts: Array, chances: Array) -> Array:
    """The chances of some concepts' being of a category, given that each is plainly said to be in a relation."""
    lifted = expit(logit(np.clip(chances, 1e-6, 1 - 1e-6)) + LIFT)
    return np.where(index.view(_little_known)[concepts], lifted, chances)


def _little_known(index: Index) -> Array:
    """Not what the text defines, as the definition is often that very sentence."""
    return index.concepts.proper & (index.concepts.count < WELL_ATTESTED) & ~index.view(kinds).defined

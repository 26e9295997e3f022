"""How the name is spelled: a logistic regression on its case, its first and last words, and their affixes."""

import numpy as np
from scipy.special import logit

from learners.outcome import Feature
from learners.readers.base import FEATURES_SHOWN, CategoryLesson, Reading
from learners.readers.linear import sparse_left_out_scores
from learners.views.spellings import spellings

FAMILY = "name"
PENALTY = 2.0


def read(lesson: CategoryLesson) -> Reading:
    view = lesson.index.view(spellings)
    features = view.features[lesson.subject]
    scores, weights = sparse_left_out_scores(features, lesson.member, lesson.weight, PENALTY)
    support = features.T @ lesson.member
    heaviest = np.argsort(-weights, kind="stable")[:FEATURES_SHOWN].tolist()
    shown = [
        Feature(lesson.category.name, "spelling", view.text[at], float(weights[at]), None, int(support[at]))
        for at in heaviest
        if weights[at] > 0
    ]
    return Reading(scores - logit(lesson.share), tuple(shown))

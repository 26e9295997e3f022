"""Co-listing: a concept is judged by its company in lists ("A, B and C"), the share of the others that are members."""

from functools import partial

import numpy as np
from scipy.special import logit

from learners.arrays import Array, best_of, rows_of
from learners.readers.base import CategoryLesson, Citations, Reading
from learners.views.lists import Lists
from learners.views.lists import lists as view

FAMILY = "lists"
USUAL = 0.1  # the share of members beside a concept that is near the category and not in it
SMOOTHING = 1.5  # lists' worth of that share


def read(lesson: CategoryLesson) -> Reading:
    lists = lesson.index.view(view)
    hits, sizes = _counts(lesson, lists)
    own = lists.members[lesson.subject]
    row, number = rows_of(own), own.indices
    others = np.maximum(sizes[number] - lesson.standing[lesson.subject][row], 1e-3)
    share = np.clip((hits[number] - lesson.examples[lesson.subject][row]) / others, 0, 1)
    weight = np.minimum(others, np.sqrt(others))
    total = np.bincount(row, weight, len(lesson))
    mean = (np.bincount(row, weight * share, len(lesson)) + USUAL * SMOOTHING) / (total + SMOOTHING)
    return Reading(np.where(total > 0, logit(mean) - logit(USUAL), np.nan), cite=partial(_cite, lesson, lists))


def _counts(lesson: CategoryLesson, lists: Lists) -> tuple[Array, Array]:
    """Each list's members and items, by their standing."""
    return lists.members.T @ lesson.examples, lists.members.T @ lesson.standing


def _cite(lesson: CategoryLesson, lists: Lists, rows: Array) -> Citations:
    row_of, (hits, sizes) = lesson.rows_by_concept(rows), _counts(lesson, lists)
    concept = lesson.index.mentions.concept[lists.mention]
    item = np.flatnonzero(row_of[concept] >= 0)
    concept, number = concept[item], lists.list[item]
    merit = np.round((hits[number] - lesson.examples[concept]) / (sizes[number] - lesson.standing[concept] + 1), 1)
    best = best_of(concept, merit)
    best = best[merit[best] > USUAL]
    return Citations(row_of[concept[best]], lists.mention[item[best]], merit[best], [""] * len(best))

"""Lists and tables, after SEAL: a column that holds known members, and nothing that excludes them, holds more.

A column is a wrapper that costs nothing to induce. It is judged only by what the prose has taught, so that tables
cannot talk each other into a mistake, and by whether its heading names the category.
"""

from functools import partial

import numpy as np
import polars as pl
from scipy.special import logit

from learners.arrays import Array, best_of, greatest, rows_of
from learners.corpus.index import Index
from learners.ontology import Category
from learners.readers.base import CategoryLesson, Citations, Reading
from learners.views.lists import Lists, columns
from learners.views.standing import spoken_of, standing

FAMILY = "tables"
FEWEST_MEMBERS = 3  # for a column with no telling heading; with one, one or two will do
OUTSIDER = 3.0  # members that one concept of an exclusive category cancels
HEADED = 6.0  # members that a header with the category's noun counts for
UNSURE = 1.5  # things of other kinds that every column is taken to hold
NEUTRAL = 0.15


def read(lesson: CategoryLesson) -> Reading:
    view = lesson.index.view(columns)
    chance = precision(lesson.index, lesson.category, lesson.examples, lesson.outsiders)
    own = view.members[lesson.subject]
    best = greatest(rows_of(own), chance[own.indices], len(lesson))
    return Reading(testimony(best), cite=partial(_cite, lesson, view, chance))


def testimony(chance: Array) -> Array:
    """Scores from the precision of each claim's best wrapper. A table speaks for a claim, or says nothing."""
    return np.where(chance > NEUTRAL, logit(np.maximum(chance, NEUTRAL)) - logit(NEUTRAL), np.nan)


def precision(index: Index, category: Category, examples: Array, outsiders: Array) -> Array:
    """For each column, the chance that an item is a member; zero where there is nothing to go on."""
    view, spoken = index.view(columns), index.view(spoken_of)
    members, strangers = (
        view.members.T @ (spoken & (examples > 0)).astype(np.float32),
        view.members.T @ (spoken & outsiders).astype(np.float32),
    )
    nouns = "|".join(
        pl.escape_regex(noun).removesuffix("y") + ("(y|ies)" if noun.endswith("y") else "(e?s)?")
        for noun in category.nouns
    )
    # "City", "City or town", "Largest city"; or "Name", in a table about cities. Not "City council".
    headed = view.headings.str.contains(
        rf"(?i)\A(([\w ]+[ /])?({nouns})( names?| ?[/(,].*| or .*)?\n|(names?|)\n.*\b({nouns})\b)"
    ).to_numpy()
    # What the corpus knows well and does not believe is probably no member either.
    unproven = view.members.T @ (index.view(standing) * spoken * ~outsiders * (examples == 0)).astype(np.float32)
    support = members + HEADED * headed
    chance = support / (
        support
        + OUTSIDER * strangers * (1 - 0.7 * headed)
        + 0.5 * unproven * (1 - 0.9 * headed)
        + UNSURE * (1 - 0.7 * headed)
    )
    # Any list on a page about cities has that heading, its menu too.
    bare = view.headings.str.starts_with("\n").to_numpy()
    return chance * (members >= np.where(headed, 1 + bare, FEWEST_MEMBERS))


def _cite(lesson: CategoryLesson, view: Lists, chance: Array, rows: Array) -> Citations:
    row = lesson.rows_by_concept(rows)[lesson.index.mentions.concept[view.mention]]
    item = np.flatnonzero((row >= 0) & (chance[view.list] > NEUTRAL))
    item = item[best_of(row[item], np.round(chance[view.list[item]], 1))]
    headers = view.headings.gather(view.list[item]).str.split("\n").list.first()
    return Citations(
        row[item],
        view.mention[item],
        chance[view.list[item]],
        [f"column “{header}”" if header else "list" for header in headers],
    )

"""Tables' rows, after SEAL: two columns that hold known pairs, and none that contradict them, hold more.

Like a column, a pair of columns is judged only by what people and the prose have taught, and by its headers.
"""

from functools import partial

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, count_pairs, greatest, paired
from learners.corpus.lemmas import stemmed
from learners.ontology import words_of
from learners.readers.base import Citations, Reading, RelationLesson
from learners.readers.tables import FEWEST_MEMBERS, HEADED, NEUTRAL, UNSURE, testimony
from learners.views.plainness import own_stems

FAMILY = "tables"
CONTRARY = 2.0  # known pairs that one contradicted pair cancels
OTHER_VALUE = 0.5  # the same for a pair whose subject is known with other values only
SHORTEST_CUE = 4  # letters


def read(lesson: RelationLesson) -> Reading:
    wrapper, row, _ = count_pairs(lesson.rows.wrapper, lesson.tabled)
    relation, known = lesson.relation, (lesson.member > 0) | (lesson.label > 0)

    def count(entries: Array) -> Array:
        return np.bincount(wrapper, entries, len(lesson.rows.headers))

    def known_otherwise(side: Array) -> Array:
        """A table that has Santiago in Chile and in Cuba has two Santiagos, and does not contradict what is known."""
        listed = paired(wrapper, side[row])
        return np.isin(side[row], side[known]) & ~np.isin(listed, listed[known[row]])

    has_value, has_subject = known_otherwise(lesson.subject), known_otherwise(lesson.object)
    contradicted = (relation.functional & has_value) | (relation.inverse_functional & has_subject)
    contradicted |= lesson.label[row] < 0
    unproven = (has_value | (relation.symmetric & has_subject)) & ~contradicted
    hits, headed = count(known[row]), _headed(lesson)
    support = hits + HEADED * headed
    doubt = CONTRARY * count(contradicted) + (OTHER_VALUE * count(unproven) + UNSURE) * (1 - 0.7 * headed)
    chance = support / (support + doubt)
    chance *= hits >= np.where(headed, 1, FEWEST_MEMBERS)
    return Reading(testimony(greatest(row, chance[wrapper], len(lesson))), cite=partial(_cite, lesson, chance))


def _headed(lesson: RelationLesson) -> Array:
    """The wrappers with a header that is a word of the relation, as "Capital" is. Its categories' names say less."""
    relation, (own, *_) = lesson.relation, own_stems(lesson.relation)
    categories = stemmed(pl.Series(f"{words_of(relation.domain)} {words_of(relation.range)}".split()))
    cues = own.filter(~own.is_in(categories.implode())).implode()
    words = (side.str.to_lowercase().str.extract(rf"^(\w{{{SHORTEST_CUE},}})( \w+)?$") for side in lesson.rows.headers)
    return np.logical_or(*(stemmed(word.fill_null("")).is_in(cues).to_numpy() for word in words))


def _cite(lesson: RelationLesson, chance: Array, rows: Array) -> Citations:
    wrapper = lesson.rows.wrapper
    entry = np.flatnonzero(np.isin(lesson.tabled, rows) & (chance[wrapper] > NEUTRAL))
    entry = entry[best_of(lesson.tabled[entry], np.round(chance[wrapper[entry]], 1))]
    headers = lesson.rows.headers[wrapper[entry]].iter_rows()
    return Citations(
        lesson.tabled[entry],
        len(lesson.occasions) + entry,
        1 + chance[wrapper[entry]],
        [f"columns “{subject}” and “{object_}”" if subject and object_ else "table" for subject, object_ in headers],
    )

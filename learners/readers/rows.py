"""Tables' rows, after SEAL: two columns that hold known pairs, and none that contradict them, hold more.

Like a column, a pair of columns is judged only by what people and the prose have taught, and by its headers.
"""

import re
from functools import partial

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, count_pairs, greatest
from learners.ontology import words_of
from learners.readers.base import Citations, Reading, RelationLesson
from learners.readers.tables import FEWEST_MEMBERS, HEADED, NEUTRAL, OUTSIDER, UNSURE, testimony

FAMILY = "tables"
OTHER_VALUE = 0.5  # known pairs that one pair cancels, whose subject is known with other values only
SHORTEST_CUE = 4  # letters


def read(lesson: RelationLesson) -> Reading:
    wrapper, row, _ = count_pairs(lesson.rows.wrapper, lesson.tabled)
    relation, known = lesson.relation, (lesson.member > 0) | (lesson.label > 0)
    has_value, has_subject = (np.isin(side, side[known]) & ~known for side in (lesson.subject, lesson.object))
    contradicted = (lesson.label < 0) | (relation.functional & has_value) | (relation.inverse_functional & has_subject)
    unproven = (has_value | (relation.symmetric & has_subject)) & ~contradicted
    hits, misses, doubts = (
        np.bincount(wrapper, rows[row], len(lesson.rows.headers)) for rows in (known, contradicted, unproven)
    )
    headed = _headed(lesson)
    support = hits + HEADED * headed
    chance = support / (support + OUTSIDER * misses + (OTHER_VALUE * doubts + UNSURE) * (1 - 0.7 * headed))
    chance *= hits >= np.where(headed, 1, FEWEST_MEMBERS)
    return Reading(testimony(greatest(row, chance[wrapper], len(lesson))), cite=partial(_cite, lesson, chance))


def _headed(lesson: RelationLesson) -> Array:
    """The wrappers with a header that is a word of the relation, as "Capital" is. Its categories' names say less."""
    relation = lesson.relation
    said = re.sub(r"\{\w+\}", " ", f"{relation.template} {words_of(relation.name)}".lower())
    words = set(re.findall(rf"[^\W\d]{{{SHORTEST_CUE},}}", said))
    words -= {*words_of(relation.domain).split(), *words_of(relation.range).split()}
    stems = "|".join(re.sub("(ing|ed|es|e|s)$", "", word) for word in sorted(words))
    header = pl.col("subject", "object").str.contains(rf"(?i)^({stems})(ing|ed|es|e|s)?( \w+)?$") & bool(stems)
    return lesson.rows.headers.select(pl.any_horizontal(header)).to_series().to_numpy()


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

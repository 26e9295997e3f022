"""The probability that a concept is of a category.

Readers learn the odds that a claim is *believed already*, which understate the odds that it is true. Two fixed points
say by how much. Seeds are typical members, so most of them, left out in turn, must come out well above the boundary,
and above most beliefs. And among things that the text defines, the share defined as members shows how often the other
readers are right. Where it defines too little for that, the tether keeps the boundary from creeping.
"""

from dataclasses import replace

import numpy as np

from learners.arrays import Array
from learners.corpus.phrases import MONTHS, WEEKDAYS
from learners.integration.calibration.aptness import aptness
from learners.integration.calibration.judgement import (
    EACH_DOUBLING,
    Judgement,
    at_most,
    conclude,
    odds_of_belief,
    steepened,
)
from learners.integration.calibration.tether import tether
from learners.integration.weighing import Panel, fit_line
from learners.outcome import Obstacle
from learners.readers.base import CategoryLesson
from learners.readers.definitions import subclasses

VIEWS = 2.3  # independent readers' worth of evidence in the mean score
SEED_QUANTILE, SEED_ODDS = 0.25, 5.1  # three seeds in four come out at least so high,
LARGEST_CLASS, USUAL_LIFT = 3000, 3.0  # but no class outnumbers its beliefs by more than these allow
SEED_LEAD = 1.3  # seeds lead the middle belief by this much; what they lack of it, the lift loses
FEWEST_AUDITED = 15  # members among the defined things
DEFINED_SLACK, AUDIT_SLACK = -0.7, -1.9  # what the text does not define as a member is less often one,
UNDEFINED_SEEDS = 3.0  # but the audit misses members as it misses seeds
TEMPER, BASE = 0.5, 1.05  # readers share their mistakes, so their odds are too sharp
ONE_SIGHTING, MOST_FROM_READERS = 1.15, 4.15  # the most that sightings of a whole phrase can show
DEFINITIONS = 0.6  # the weight of that reader's score
OUTRIGHT, UNLIKE = 1.4, 0.4  # the share of the readers' doubt that an outright definition overrules
COUNTED = {"lists": 0.3, "patterns": 0.25}  # these count members outright, and still tell sure claims apart
UNCOUNTED = 0.2  # the share of members that gain nothing by them
DISSENT, USUAL_DISSENT = 0.35, 2.7  # for each reader against an undefined thing, however loud the others are
DEFINED_OTHERWISE = 0.6
VETO = 0.6  # a definition as something else says less than one as a member, since a thing can be several things
DESCRIPTION = 1.5  # against a modifier with a member, and a sort of members
LOOSE_PHRASE = 0.3
BOUND_WORD = 1.0  # against a word that mostly modifies others, as "Moroccan" does
OTHER_CASE = 4.0  # against a common noun where every seed is a name, and a date or an office where none is one
CALENDAR = [*WEEKDAYS.split(), *MONTHS.split(), *(month[:3] for month in MONTHS.split())]
OFFICES = ["CEO", "Chairman", "Chancellor", "Governor", "Mayor", "Minister", "President", "Secretary", "Senator"]
TABLE_BASE = -1.7
SLACK, PULL = 1.05, 2.0  # what the tether's odds lack of the first, a claim loses so many times over
UNTETHERED = 1.8  # a definition that adds so much needs no tether
TETHERED = 400  # unlikely claims whose tether is worked out; the rest are pulled as the middle one of these is
PLAUSIBLE = -4.0  # the readers' odds under which it does not matter how apt a definition is


def category_odds(panel: Panel[CategoryLesson]) -> Array:
    return odds_of_belief(panel, VIEWS, panel.lesson.share)


def checked(panel: Panel[CategoryLesson]) -> Panel[CategoryLesson]:
    """With what is slow to work out, and so is worked out only for the claims that may come to something."""
    apt = np.ones(len(panel.lesson))
    vetoed = np.flatnonzero((_defined(panel)[0] < 0) & (category_odds(panel) > PLAUSIBLE))
    apt[vetoed] = aptness(panel, vetoed)
    total, defined, _ = _by_readers(replace(panel, aptness=apt))
    rows = np.flatnonzero((panel.lesson.label == 0) & (defined < UNTETHERED))
    rows, pull = rows[np.argsort(-total[rows], kind="stable")], np.zeros(len(total))
    best, rest = np.split(rows, [np.count_nonzero(total[rows] > 0) + TETHERED])
    pull[best] = PULL * np.maximum(SLACK - tether(panel, best), 0)
    pull[rest] = np.median(pull[best[-TETHERED:]]) if len(rest) else 0
    return replace(panel, aptness=apt, pull=pull)


def judge_category(panel: Panel[CategoryLesson], nouns: Array) -> Judgement:
    """`nouns` are the concepts that name categories, and so are members of none."""
    lesson, concept = panel.lesson, panel.lesson.subject
    total, defined, odds = _by_readers(panel)
    total -= panel.pull

    # Of a thing that only tables name, the other readers know too little to gainsay them.
    listed = panel.testimony()
    tabled = TABLE_BASE + listed + np.minimum(defined, 0) + np.clip(odds / 8, -1, 0.5)
    total = np.where(listed > 0, np.maximum(total, tabled), total)

    describes = _descriptions(lesson, nouns)
    total -= DESCRIPTION * describes + LOOSE_PHRASE * ~lesson.index.concepts.firm[concept] + _unlike_seeds(lesson)
    total[np.isin(concept, nouns)] = -20
    reasons = {
        Obstacle.UNLIKE_EXAMPLES: (panel.pull > 0.5) & (total + panel.pull > 1),
        Obstacle.DEFINED_OTHERWISE: defined < -0.5,
        Obstacle.DESCRIPTION: describes,
    }
    probability, obstacle, *_ = conclude(panel, total, reasons)
    return Judgement(steepened(probability, np.clip(1 - defined, 0, 1)), obstacle, _is_audited(panel))


def _by_readers(panel: Panel[CategoryLesson]) -> tuple[Array, Array, Array]:
    """The log-odds by the readers of prose; what definitions add to those; and what the other readers make them."""
    lesson, (defined, missed) = panel.lesson, _defined(panel)
    odds = _anchored_odds(panel, missed)
    alone = lesson.index.concepts.alone[lesson.subject]
    most = np.minimum(ONE_SIGHTING + EACH_DOUBLING * np.log2(1 + alone), MOST_FROM_READERS)
    total = at_most(TEMPER * odds + BASE, most)
    total *= np.where(total < 0, 1 - UNLIKE * np.clip(defined - OUTRIGHT, 0, 1), 1)
    total += defined + _counted(panel)
    total -= DISSENT * np.clip(1 - defined, 0, 1) * np.maximum(panel.dissent() - USUAL_DISSENT, -0.4)
    return total, defined, odds


def _defined(panel: Panel[CategoryLesson]) -> tuple[Array, float]:
    """What definitions add to each row's log-odds, and the share of seeds that they miss."""
    anchor, typical = panel.anchor, panel.lesson.typical
    defined = DEFINITIONS * np.nan_to_num(anchor.scores)
    if anchor.audit is None:
        return defined, 0
    # The fewer seeds the text defines in the expected words, the less other words say against a thing.
    missed = 1 - (np.nan_to_num(anchor.audit[typical]) ** 3).mean() if typical.any() else 0
    defined -= DEFINED_OTHERWISE * np.nan_to_num(np.maximum(1 - 3 * anchor.audit, 0))
    return defined * np.where(defined < 0, VETO * (1 - 0.7 * missed) * panel.aptness, 1), missed


def _descriptions(lesson: CategoryLesson, nouns: Array) -> Array:
    """The rows that describe a member or name a sort of them: "severe hypertension", "winter sport"."""
    concepts, concept, example = lesson.index.concepts, lesson.subject, np.append(lesson.examples > 0, False)
    modified = (
        example[concepts.base[concept]] | example[concepts.lead[concept]] | np.isin(concepts.base[concept], nouns)
    )
    return (modified & ~concepts.firm[concept]) | (subclasses(lesson)[concept] & ~concepts.proper[concept])


def _unlike_seeds(lesson: CategoryLesson) -> Array:
    """What it costs each row to be another part of speech than the seeds are."""
    concepts, concept = lesson.index.concepts, lesson.subject
    if not lesson.seed.any():
        return np.zeros(len(lesson))
    freedom, proper = (concepts.alone[concept] + 1) / (concepts.count[concept] + 1), concepts.proper[concept]
    bound = freedom < 0.3 * np.median(freedom[lesson.seed])
    unlike, names = (proper[lesson.seed].mean() > 0.9) & ~proper, concepts.name.gather(concept).str.strip_suffix(".")
    for special in (names.is_in(CALENDAR), names.str.extract(r"^(?:\w+ )?(\w+)$").is_in(OFFICES)):
        found = special.fill_null(False).to_numpy()
        unlike |= found & ~found[lesson.seed].any()
    return BOUND_WORD * bound + OTHER_CASE * unlike


def _counted(panel: Panel[CategoryLesson]) -> Array:
    """How far each claim's company and patterns are better than a poor member's."""
    scores = np.nansum([weight * panel.scores(name) for name, weight in COUNTED.items()], axis=0)
    examples = panel.lesson.member > 0
    return (
        np.maximum(scores - np.quantile(scores[examples], UNCOUNTED), 0) if examples.any() else np.zeros(len(examples))
    )


def _is_audited(panel: Panel[CategoryLesson]) -> bool:
    """Whether the text defines enough members to show how often the other readers are right."""
    lesson, audit = panel.lesson, panel.anchor.audit
    if audit is None:
        return False
    members = np.where(lesson.label != 0, lesson.label > 0, audit > 0.9) & np.isfinite(audit) & (lesson.weight > 0)
    return bool(members.sum() >= FEWEST_AUDITED)


def _anchored_odds(panel: Panel[CategoryLesson], missed: float) -> Array:
    """The lower of what the seeds and the definitions allow."""
    lesson, audit, odds = panel.lesson, panel.anchor.audit, category_odds(panel)
    if not lesson.member.any():
        return np.full(len(lesson), -2.0)
    lifted = odds + _lift(lesson, odds)
    if audit is None or not _is_audited(panel):
        return lifted
    audited = np.isfinite(audit) & (lesson.weight > 0)
    truth = np.where(lesson.label != 0, lesson.label > 0, audit)[audited]
    weight = lesson.weight[audited] * (2 * truth - 1) ** 2  # A kind that is in doubt settles nothing.
    weight *= np.where(truth > 0.5, 1, np.broadcast_to(panel.aptness, len(lesson))[audited])
    slope, shift = fit_line(odds[audited], truth > 0.5, weight, (1, 0), (5, 0.01))
    slack = np.where(audit > 0.9, DEFINED_SLACK, AUDIT_SLACK) + UNDEFINED_SEEDS * missed
    return np.minimum(lifted, slope * odds + shift + slack)


def _lift(lesson: CategoryLesson, odds: Array) -> float:
    """What puts the seeds well above the boundary; but less where the beliefs have moved away from the seeds."""
    if not (typical := lesson.typical).any():
        return 0
    most = max(np.log(LARGEST_CLASS / (lesson.examples.sum() + 1)), USUAL_LIFT)
    lift = np.clip(SEED_ODDS - np.quantile(odds[typical], SEED_QUANTILE), 0, most)
    learned = (lesson.member > 0) & (lesson.label == 0)
    lead = np.median(odds[typical]) - np.median(odds[learned]) if learned.sum() >= FEWEST_AUDITED else SEED_LEAD
    return max(lift - max(SEED_LEAD - lead, 0), 0)

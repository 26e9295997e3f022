"""A panel's opinion to a probability for each claim, with no verdicts at first and sharper as they come.

Readers learn the odds that a claim is *believed already*, which understate the odds that it is true. Two fixed
points say by how much, and since neither moves with the beliefs, the boundary cannot creep. Seeds are typical
members, so most of them, left out in turn, must come out well above it, and above most beliefs.
 And among things that the text defines, the
share defined as members shows how often the other readers are right.

All the figures here are log-odds.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array
from learners.corpus.lexicon import Tag
from learners.integration.weighing import Panel, fit_line
from learners.outcome import Obstacle
from learners.readers.base import CategoryLesson, Lesson, RelationLesson
from learners.readers.definitions import subclasses
from learners.views.standing import spread

OBSTACLES = list(Obstacle)
NO_OBSTACLE = -1

# Categories
VIEWS = 2.3  # independent readers' worth of evidence in the mean score
SEED_QUANTILE, SEED_ODDS = 0.25, 5.1  # three seeds in four come out at least so high,
LARGEST_CLASS, USUAL_LIFT = (
    3000,
    3.0,
)  # but the odds are never understated by more than a class can outnumber its beliefs
SEED_LEAD = 1.3  # seeds lead the middle belief by this much; what they lack of it, the lift loses
FEWEST_AUDITED = 15  # members among the defined things
AUDIT_SLACK = -1.5  # things that the text never defines are less often members than those that it does,
UNDEFINED_SEEDS = 3.0  # but the audit misses members as it misses seeds
TEMPER, BASE = 0.5, 1.05  # readers share their mistakes, so their odds are too sharp
ONE_SIGHTING, EACH_DOUBLING, MOST_FROM_READERS = 1.15, 0.7, 4.15  # the most that sightings of a whole phrase can show
DEFINITIONS = 0.6  # the weight of that reader's score
UNLIKE = 0.4  # the share of the readers' doubt that an outright definition overrules: rare members look like nothing
COUNTED = {"lists": 0.2, "patterns": 0.25}  # these count members outright, and still tell sure claims apart
DEFINED_OTHERWISE = 0.6
DESCRIPTION = 1.5  # against a modifier with a member, and a sort of members
LOOSE_PHRASE = 0.3
BOUND_WORD = 1.0  # against a word that mostly modifies others, as "Moroccan" does
OTHER_CASE = 4.0  # against a common noun, where every seed is a name
TABLE_BASE = -1.7
SURE_TABLE = 3.0  # a column with this score holds so many members that it needs no second view

# Relations
PAIR_SEED_ODDS, MOST_PAIR_LIFT = 2.0, 1.5  # for the middle seed
LEAST_FROM_WORDING = -2.0  # readers that have seen few examples cannot outweigh the relation's own words
PHRASE = 0.7  # the weight of that reader's score
PAIR_BASE, SAID_ONCE = 0.35, 0.3
IN_PASSING = 0.35  # against a pair whose first name never opens a sentence that states it
ROW_BASE = -0.7
MANY_VALUED = 0.5  # no rival can show such a claim wrong
FAMILIAR, OBSCURE = 2.2, 0.42  # for each power of e, past the first figure, by which seeds are better known
ARGUMENTS = 0.75  # the power of the arguments' probabilities; the wording speaks for them too

# Of the slope, of a shift for rare things, and of one for all. Doubtful claims say little of the rest.
VERDICT_FIRMNESS = (150, 5, 25)
THRESHOLD = 0.85  # the probability at which a claim is believed, unless the user sets another
STEEPER = 1.35  # under the threshold, unchecked odds fall so much faster
CAUTION = 0.55  # the share of a checked candidate's shortfall from the threshold that is mere caution
INERTIA = 0.45  # for a belief, so that claims at the threshold do not flicker
ALONE = 0.6  # the most that one family of readers can make of a claim, as a probability
UNASSERTED = 0.3  # the same, for a claim that is only denied, planned or asked


class Judgement(NamedTuple):
    probability: Array
    obstacle: Array
    """A place in `OBSTACLES`, for what holds each claim back."""
    checked: bool = False
    """Whether definitions or rival values check the readers, so that the odds err on the low side."""


def category_odds(panel: Panel[CategoryLesson]) -> Array:
    return _odds_of_belief(panel, VIEWS, panel.lesson.share)


def relation_odds(panel: Panel[RelationLesson]) -> Array:
    return _odds_of_belief(panel, 1, panel.lesson.share)


def judge_category(panel: Panel[CategoryLesson], nouns: Array) -> Judgement:
    """`nouns` are the concepts that name categories, and so are members of none."""
    lesson, anchor, concepts = panel.lesson, panel.anchor, panel.lesson.index.concepts
    concept, typical = lesson.subject, _typical(lesson)
    defined, missed = DEFINITIONS * np.nan_to_num(anchor.scores), 0.0
    if anchor.audit is not None:
        # The fewer seeds the text defines in the expected words, the less other words say against a thing.
        missed = 1 - (np.nan_to_num(anchor.audit[typical]) ** 3).mean() if typical.any() else 0
        defined -= DEFINED_OTHERWISE * np.nan_to_num(np.maximum(1 - 3 * anchor.audit, 0))
        defined *= np.where(defined < 0, 1 - 0.7 * missed, 1)
    odds = _anchored_odds(panel, typical, missed)
    most = np.minimum(ONE_SIGHTING + EACH_DOUBLING * np.log2(1 + concepts.alone[concept]), MOST_FROM_READERS)
    total = _at_most(TEMPER * odds + BASE, most)
    total *= np.where(total < 0, 1 - UNLIKE * np.clip(defined - 1.4, 0, 1), 1)
    total += defined + _counted(panel)

    # Of a thing that only tables name, the other readers know too little to gainsay them.
    listed = panel.testimony()
    tabled = TABLE_BASE + listed + np.minimum(defined, 0) + np.clip(odds / 8, -1, 0.5)
    total = np.where(listed > 0, np.maximum(total, tabled), total)

    loose, example = ~concepts.firm[concept], np.append(lesson.examples > 0, False)
    describes = loose & (
        example[concepts.base[concept]] | example[concepts.lead[concept]] | np.isin(concepts.base[concept], nouns)
    )
    describes |= subclasses(lesson)[concept] & ~concepts.proper[concept]
    total -= DESCRIPTION * describes + LOOSE_PHRASE * loose
    if lesson.seed.any():
        freedom = (concepts.alone[concept] + 1) / (concepts.count[concept] + 1)
        total -= BOUND_WORD * (freedom < 0.3 * np.median(freedom[lesson.seed]))
        total -= OTHER_CASE * (concepts.proper[concept[lesson.seed]].all() & ~concepts.proper[concept])
    total[np.isin(concept, nouns)] = -20
    checked = anchor.audit is not None and bool((anchor.audit > 0.9).sum() >= FEWEST_AUDITED)
    reasons = {Obstacle.DEFINED_OTHERWISE: defined < -0.5, Obstacle.DESCRIPTION: describes}
    probability, obstacle, _ = _conclude(panel, total, reasons)
    return Judgement(_steepened(probability, np.clip(1 - defined, 0, 1)), obstacle, checked)


def judge_relation(panel: Panel[RelationLesson]) -> Judgement:
    lesson, odds = panel.lesson, relation_odds(panel)
    known = np.log(np.minimum(*(lesson.index.view(spread)[concepts] for concepts in (lesson.subject, lesson.object))))
    obscurity = 0.0
    if lesson.seed.any():
        odds += np.clip(PAIR_SEED_ODDS - np.median(odds[lesson.seed]), 0, MOST_PAIR_LIFT)
        obscurity = np.maximum(np.median(known[lesson.seed]) - known - FAMILIAR, 0)
    said = np.bincount(lesson.occasions.pair, lesson.asserted, len(lesson))
    total = _at_most(np.maximum(odds, LEAST_FROM_WORDING + odds / 20), EACH_DOUBLING * np.log2(1 + said))
    total += PAIR_BASE + PHRASE * np.nan_to_num(panel.anchor.scores) - OBSCURE * obscurity - SAID_ONCE * (said == 1)
    many_valued = not lesson.relation.functional and not lesson.relation.inverse_functional
    outright = (lesson.plainness > 0) & lesson.asserted & lesson.index.stream.is_(lesson.occasions.left, Tag.START)
    total -= MANY_VALUED * many_valued + IN_PASSING * (np.bincount(lesson.occasions.pair, outright, len(lesson)) == 0)

    # A table states its pairs outright, unless the text denies them.
    listed = panel.testimony()
    tabled = ROW_BASE + listed + np.minimum(np.nan_to_num(panel.anchor.scores), 0)
    total = np.where(listed > 0, np.maximum(np.where(said > 0, total, tabled), tabled), total)
    unasserted = (said == 0) & (listed == 0)
    probability, obstacle, _ = _conclude(panel, total, {})
    obstacle[unasserted] = OBSTACLES.index(Obstacle.NOT_ASSERTED)
    probability *= np.where(unasserted, UNASSERTED, 1) * lesson.typed**ARGUMENTS
    return Judgement(_steepened(probability, many_valued), obstacle, not many_valued)


def _odds_of_belief(panel: Panel, slope: float, share: float) -> Array:
    lesson, opinion = panel.lesson, panel.opinion()
    taught = lesson.weight > 0
    slope, shift = fit_line(
        opinion[taught],
        lesson.member[taught],
        lesson.weight[taught],
        (slope, logit(share)),
        (10 + lesson.member.sum(), 0.01),
    )
    return slope * opinion + shift


def _counted(panel: Panel[CategoryLesson]) -> Array:
    """How far each claim's company and patterns are better than the usual member's."""
    scores = sum(weight * np.nan_to_num(panel.scores(name)) for name, weight in COUNTED.items())
    examples = panel.lesson.member > 0
    return np.maximum(scores - np.quantile(scores[examples], 0.3), 0) if examples.any() else np.zeros(len(examples))


def _typical(lesson: Lesson) -> Array:
    """The seeds that the corpus mentions, or failing those the approved claims."""
    mentioned = lesson.index.concepts.count[lesson.subject] > 0
    return lesson.seed & mentioned if (lesson.seed & mentioned).any() else (lesson.label > 0) & mentioned


def _anchored_odds(panel: Panel[CategoryLesson], typical: Array, missed: float) -> Array:
    """The lower of what the seeds and the definitions allow."""
    lesson, audit, odds = panel.lesson, panel.anchor.audit, category_odds(panel)
    if not lesson.member.any():
        return np.full(len(lesson), -2.0)
    lifted = odds + _lift(lesson, odds, typical)
    if audit is None:
        return lifted
    audited = np.isfinite(audit) & (lesson.weight > 0)
    truth = np.where(lesson.label != 0, lesson.label > 0, audit)[audited]
    weight = lesson.weight[audited] * (2 * truth - 1) ** 2  # A kind that is in doubt settles nothing.
    if (truth > 0.9).sum() < FEWEST_AUDITED:
        return lifted
    slope, shift = fit_line(odds[audited], truth > 0.5, weight, (1, 0), (5, 0.01))
    return np.minimum(lifted, slope * odds + shift + AUDIT_SLACK + UNDEFINED_SEEDS * missed)


def _lift(lesson: CategoryLesson, odds: Array, typical: Array) -> float:
    """What puts the seeds well above the boundary; but less where the beliefs have moved away from the seeds."""
    if not typical.any():
        return 0
    most = max(np.log(LARGEST_CLASS / (lesson.examples.sum() + 1)), USUAL_LIFT)
    lift = np.clip(SEED_ODDS - np.quantile(odds[typical], SEED_QUANTILE), 0, most)
    learned = (lesson.member > 0) & (lesson.label == 0)
    lead = np.median(odds[typical]) - np.median(odds[learned]) if learned.sum() >= FEWEST_AUDITED else SEED_LEAD
    return max(lift - max(SEED_LEAD - lead, 0), 0)


def _at_most(odds: Array, most: Array) -> Array:
    """A smooth minimum, which keeps the order."""
    return most - np.logaddexp(0, most - odds)


def without_caution(probability: Array) -> Array:
    """A checked predicate's candidates, as likely as they are.

    Promotion takes the lower of two estimates, and doubts what is obscure. That keeps the boundary safe, and leaves
    the claims beyond it truer than their odds say.
    """
    odds = logit(np.clip(probability, 1e-9, 1 - 1e-9))
    return expit(odds + CAUTION * np.clip(logit(THRESHOLD) - odds, 0, 4))


def _steepened(probability: Array, unchecked: Array | float) -> Array:
    """Where neither a definition nor a rival checks the readers, a claim that falls short is soon wrong."""
    odds = logit(np.clip(probability, 1e-9, 1 - 1e-9))
    return expit(odds - STEEPER * unchecked * np.clip(logit(THRESHOLD) - odds, 0, 2))


def _conclude(panel: Panel, odds: Array, reasons: dict[Obstacle, Array]) -> Judgement:
    probability = expit(_with_verdicts(panel.lesson, odds) + INERTIA * panel.lesson.believed)
    obstacle = np.full(len(odds), NO_OBSTACLE, np.int8)
    for reason, holds in reasons.items():
        obstacle[holds] = OBSTACLES.index(reason)
    alone = (panel.backers() < 2) & (panel.coupled and len(panel.readings) > 2) & (panel.testimony() < SURE_TABLE)
    obstacle[alone & (probability > ALONE)] = OBSTACLES.index(Obstacle.ONE_VIEW)
    return Judgement(np.where(alone, probability * ALONE, probability), obstacle)


def _with_verdicts(lesson: Lesson, odds: Array) -> Array:
    """Verdicts show whether the odds run high or low, and for what. Like all examples, they are left out."""
    judged = (lesson.label != 0) & ~lesson.seed & (np.abs(odds) < 6)
    if not (judged & (lesson.label < 0)).any():
        return odds
    weight = np.full(judged.sum(), min(1, 200 / judged.sum()))
    traits = np.column_stack([odds, 1 / np.maximum(lesson.index.concepts.count[lesson.subject], 1)])
    *slopes, shift = fit_line(traits[judged], lesson.label[judged] > 0, weight, (1, 0, 0), VERDICT_FIRMNESS)
    return traits @ slopes + shift

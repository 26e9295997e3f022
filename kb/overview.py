"""The install in a few numbers, all of them stored, so that asking costs nothing."""

from typing import NamedTuple

from kb.constraints import implied
from kb.learning import runs
from kb.models import Belief, Iteration, Label, Predicate, State, Status
from kb.rulings import Catalogue, Standing


class Overview(NamedTuple):
    documents: int
    words: int
    iteration: int
    beliefs: dict[str, int]
    """How many claims have each status."""
    precision: float | None
    """Estimated, over what NELL believes by its own reading."""
    categories: int
    relations: int
    activity: str


def overview() -> Overview:
    state, predicates = State.get(), list(Predicate.objects.live())
    relations = sum(predicate.is_relation for predicate in predicates)
    return Overview(
        documents=state.documents,
        words=state.words,
        iteration=state.iteration,
        beliefs={status: sum(getattr(each, f"{status}_count") for each in predicates) for status in Status.values},
        precision=Iteration.objects.filter(number=state.iteration).values_list("precision", flat=True).first(),
        categories=len(predicates) - relations,
        relations=relations,
        activity=_activity(runs.activity()),
    )


def learned_nothing() -> bool:
    """Whether all that NELL believes follows from what people told it."""
    catalogue = Catalogue.read()
    labels = [Standing.of(catalogue, label) for label in Label.objects.standing().filter(true=True)]
    given = {claim for label in labels for claim in implied(catalogue.ontology, label.claim)}
    believed = Belief.objects.lately().values_list("predicate", "subject", "object")[: len(given) + 1]
    return all(catalogue.claim(*row) in given for row in believed)


def barren_predicates() -> list[str]:
    """Those that have seeds, and no belief of NELL's own."""
    barren = Predicate.objects.live().filter(seed_count__gt=0, believed_count=0)
    return list(barren.values_list("name", flat=True))


def why_empty() -> str:
    """What stands most in the way, when an iteration has learned nothing."""
    state = State.get()
    iteration = Iteration.objects.get(number=state.iteration)
    seeds = sum(predicate.seed_count for predicate in Predicate.objects.live())
    unmentioned = sum(map(len, iteration.unmentioned.values()))
    if 2 * unmentioned > seeds:
        return (
            f"The corpus never mentions {unmentioned} of the {seeds} seeds, so there is little to learn from. "
            "Choose seeds that your text uses, spelled as it spells them, or add text that uses these."
        )
    if iteration.candidates:
        return (
            f"None of the {iteration.candidates:,} candidates has enough evidence in these {state.words:,} words. "
            "Add more text or more seeds. `nell export --status candidate` lists them."
        )
    return (
        f"In these {state.words:,} words, no other name is used as the seeds are. "
        "NELL needs about 100,000 words, and a dozen seeds a predicate."
    )


def _activity(activity: runs.Activity) -> str:
    if activity.reading:
        return "reading"
    if activity.paused:
        return "paused"
    return "learning" if activity.run else "due" if activity.due else "idle"

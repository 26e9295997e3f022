"""Why NELL holds a claim, or why it does not."""

from typing import NamedTuple

from kb import concepts, evidence
from kb.browsing import lists
from kb.constraints import Ledger, canonical
from kb.models import Belief, Predicate, Status
from kb.models.training import Topic
from kb.training import overlaps
from kb.training.wording import say_rule
from learners.ontology import Ontology
from learners.outcome import Obstacle
from learners.snapshot import Claim

OBSTACLES = {
    Obstacle.CONFLICT: "The ontology does not allow it together with something that NELL is surer of.",
    Obstacle.ARGUMENT_TYPE: "NELL is not sure enough that its names are of the categories that the relation needs.",
    Obstacle.DEFINED_OTHERWISE: "The text defines the name as something else.",
    Obstacle.DESCRIPTION: "The phrase looks like a description, and not like the name of one thing.",
    Obstacle.UNLIKE_EXAMPLES: "It resembles NELL's own beliefs, but too little the seeds and the approved examples.",
    Obstacle.ONE_VIEW: "Only one kind of evidence supports it, and NELL waits for a second to agree.",
    Obstacle.NOT_ASSERTED: "The text denies it, or only plans, asks or guesses it.",
    Obstacle.BOUND: "It is waiting its turn: each iteration promotes only so many claims of a predicate.",
    Obstacle.STAGE: "Its predicate is not promoting claims at present.",
}


class Explanation(NamedTuple):
    belief: Belief
    """Unsaved, and with an empty status, if no reader has proposed the claim."""
    quotes: list[evidence.Quote]
    scores: list[tuple[str, float]]
    premises: list[Belief]
    teachers: list[Belief]
    why_not: str
    rivals: list[Belief]
    rule: str
    """By which it follows from its premises, in words."""
    exclusion: Topic | None
    """What to allow, if only an exclusion sets it against its rival."""


def belief_of(claim: Claim) -> Belief | None:
    """The claim's row, through merges and either way round if symmetric. None if it names something unknown."""
    predicate = Predicate.objects.live().filter(name=claim.predicate).first()
    known = concepts.by_id(filter(None, claim[1:]))
    subject, object = known.get(claim.subject), known.get(claim.object)
    if not (predicate and subject) or predicate.is_relation != bool(object):
        return None
    belief = Belief(predicate=predicate, subject=subject, object=object)
    belief.status, belief.held, belief.confidence = "", False, 0.0
    claim = canonical(Predicate.objects.all().ontology(), belief.claim) if object else belief.claim
    return Belief.objects.current().of(claim).named().first() or belief


def explain(belief: Belief, most_quotes: int | None = None) -> Explanation:
    reasons, predicates = belief.reasons, Predicate.objects.live()
    ontology = Predicate.ontology_of(predicates)
    stated = reasons.inference.premises if reasons.inference else ()
    premises = dict.fromkeys(canonical(ontology, claim) for claim in stated if claim.predicate in ontology)
    related = lists.find([*premises, *reasons.leans_on, *filter(None, [reasons.rival])])
    rivals = [related[reasons.rival]] if reasons.rival in related and not belief.held else []
    why_not = ""
    if belief.status == Status.REJECTED:
        why_not = "A person said that it is wrong, and no iteration overturns that."
    elif belief.status == Status.CANDIDATE:
        why_not = OBSTACLES[reasons.obstacle] if reasons.obstacle else "The evidence is not strong enough yet."
    elif not belief.held:
        clashes = _clashes(ontology, belief.claim)
        rivals = [rival for rival in clashes if rival]
        ruled_out = f" The ontology rules it out too: {next(iter(clashes.values()))}." if clashes else ""
        why_not = f"No reader found enough in the text to make it a candidate.{ruled_out}"
    return Explanation(
        belief,
        evidence.quotes([belief], most_quotes)[0],
        sorted(reasons.scores.items(), key=lambda score: -score[1]),
        [related[claim] for claim in premises if claim in related],
        [related[claim] for claim in reasons.leans_on if claim in related and claim not in premises],
        why_not,
        rivals,
        say_rule(reasons.inference.rule, {each.name: each for each in predicates}) if reasons.inference else "",
        overlaps.exclusion(ontology, belief.claim, rivals[0].claim) if rivals else None,
    )


def _clashes(ontology: Ontology, claim: Claim) -> dict[Belief | None, str]:
    ledger = Ledger[Belief](ontology)
    for belief in lists.of_subjects({id for id in claim[1:] if id}):
        if belief.held:
            ledger.add(belief, belief.claim, True)
    return dict(ledger.clashes(claim, True))

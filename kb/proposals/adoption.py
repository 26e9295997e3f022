"""Putting an accepted proposal into the ontology, and taking it out again when that is undone."""

from django.contrib.auth.models import User

from kb.models import Change, Label, Predicate, Proposal
from kb.ontology import edits
from kb.proposals import drafts, offers
from kb.proposals.offers import Offer, Status
from learners.errors import InputError


def answer(key: str, true: bool, user: User | None) -> None:
    """Act on a plain yes or no. A no never takes a predicate away, since it may come from a stale page."""
    offer = require(key)
    if offer.status == Status.ACCEPTED and not true:
        raise InputError(f"{offer.name} has been accepted. To take it out of the ontology, undo that or remove it.")
    if offer.status != Status.ACCEPTED and true:
        adopt(key, user)


def adopt(key: str, user: User | None, edit: edits.Edit | None = None, *, replace: bool = False) -> None:
    """As the trainer edited it, or else as it was proposed."""
    if not (offer := require(key)).applies and not edit:
        raise InputError(f"The ontology has changed, so that {offer.name} no longer fits it.")
    edit = edit or drafts.draft(offer.found)
    edits.save(edit, user, replace=replace)
    if offer.found.declaration:
        Proposal.objects.filter(key=key).update(became=Predicate.objects.live().get(name=edit.declaration.name))


def retract(key: str, accepted: Change, user: User | None) -> None:
    if not (offer := offers.by_key(key)):
        return
    ontology = Predicate.objects.all().ontology()
    if (constraint := offer.found.constraint) and constraint.predicate in ontology:
        edits.save(drafts.constrained(ontology, constraint, holds=False), user)
    elif (predicate := offer.row.became) and not predicate.removed:
        if Label.objects.standing().seeds().filter(predicate=predicate, batch__gt=accepted).exists():
            raise InputError(f"{predicate} has had seeds added since, which would be lost. Remove it on its own page.")
        edits.remove(predicate.name, user)
    Proposal.objects.filter(key=key).update(became=None)


def require(key: str) -> Offer:
    if not (offer := offers.by_key(key)):
        raise InputError("NELL no longer proposes that. Look at the proposals again.")
    return offer

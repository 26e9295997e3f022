"""Accepting and rejecting proposals. Each answer is a step of History, which can be undone."""

from collections.abc import Collection, Iterable, Mapping

from django.contrib.auth.models import User
from django.db import transaction

from kb.models import Change
from kb.ontology.edits import Edit
from kb.proposals import adoption, drafts
from kb.proposals.offers import Offer, Status
from kb.training import answers, decisions
from learners.errors import InputError


def accept(offer: Offer, user: User | None, edit: Edit | None = None, *, replace: bool = False) -> Change | None:
    """It is learned from the next iteration, like any other predicate. With no user, the command line speaks."""
    if offer.status == Status.ACCEPTED:
        raise InputError(f"{offer.name} has been accepted already.")
    if offer.decision and not answers.may_overrule(user, offer.decision.batch):
        raise InputError(f"Someone else rejected {offer.name}, so only an admin can accept it.")
    with transaction.atomic():
        adoption.adopt(offer.key, user, edit, replace=replace)
        return decisions.store(offer.row.topic, True, user)


def reject(offer: Offer, user: User | None) -> Change | None:
    """Neither it nor another wording of it is proposed again."""
    return decisions.record(offer.row.topic, False, user)


def accept_ticked(keys: Iterable[str], seeds: Mapping[str, Collection[str]], user: User) -> list[str]:
    """Categories, each with only its ticked seeds: all of them, or none. Returns their names."""
    ticked = [adoption.require(key) for key in dict.fromkeys(keys)]
    wanted_first = {name for offer in ticked if offer.found.category for name in offer.found.category.parents}
    with transaction.atomic():
        for offer in sorted(ticked, key=lambda offer: offer.name not in wanted_first):
            edit = drafts.draft(offer.found)
            if not (kept := [seed for seed in edit.added if seed.subject in seeds.get(offer.key, ())]):
                raise InputError(f"Tick some seeds of {offer.name}, or untick it. Nothing was added.")
            accept(offer, user, edit._replace(added=kept))
    return [offer.name for offer in ticked]

from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from django.db import transaction

from learners.errors import InputError
from nellweb.management.base import NellCommand, say

if TYPE_CHECKING:
    from kb.proposals.offers import Offer

SEEDS_SHOWN = 4
ANSWER = "Answer with `nell proposals --accept NAME` or `--reject NAME`, or edit one first in the site."
NOTHING = "NELL has nothing to propose. It needs text that says what things are, and for relations, `nell learn` first."


class Command(NellCommand):
    help = "Propose categories, relations and constraints that the ontology lacks."

    def handle(
        self,
        as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False,
        accept: Annotated[
            list[str] | None, typer.Option(metavar="NAME", help="Add a listed proposal to the ontology, as it is.")
        ] = None,
        reject: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Never propose this again.")] = None,
        answered: Annotated[bool, typer.Option("--answered", help="List the accepted and rejected instead.")] = False,
    ) -> None:
        from kb.jobs.worker import working
        from kb.proposals import offers, records, rounds
        from nellweb.management.progress import follow_proposing

        if accept or reject:
            _answer(accept or [], reject or [])
            return
        if not answered and not rounds.up_to_date():
            rounds.start()
            with working(["propose", "embed"]):
                follow_proposing()
        listed = [offer for offer in offers.every() if offer.decision] if answered else offers.waiting()
        if as_json:
            print(msgspec.json.encode(records.records(listed)).decode())
            return
        for offer in listed:
            print(f"{offer.status if answered else offer.found.kind:<11}{offer.name:<24} {_gloss(offer)}")
        if not answered:
            say(ANSWER if listed else NOTHING)


def _gloss(offer: "Offer") -> str:
    seeds = "; ".join(" – ".join(names) for names in offer.found.seeds[:SEEDS_SHOWN])
    return seeds if offer.found.category else f"{offer.sentence}: {seeds}"


def _answer(accepted: list[str], rejected: list[str]) -> None:
    """All of them, or none."""
    from kb.proposals import answering, offers

    told = []
    if both := {name.casefold() for name in accepted} & {name.casefold() for name in rejected}:
        raise InputError(f"Either accept or reject {both.pop()}.")
    with transaction.atomic():
        for verb, names, act in (("Accepted", accepted, answering.accept), ("Rejected", rejected, answering.reject)):
            for name in dict.fromkeys(names):
                change = act(offer := offers.named(name), None)
                told.append(
                    f"{verb} {offer.name}." + (f" `nell undo {change.sequence}` takes it back." if change else "")
                )
    say("\n".join(told + ["Next: `nell learn`."] * bool(accepted)))

import json
from typing import Annotated

import typer

from kb.models import File
from kb.overview import overview
from nellweb.management.base import NellCommand
from nellweb.wording import count

ACTIVITIES = {
    "reading": "Files are being read, or are waiting to be.",
    "learning": "Learning has begun. `nell learn` follows it.",
    "paused": "Learning is paused. `nell learn` resumes it.",
    "due": "There is something new to learn from: `nell learn`.",
    "idle": "There is nothing new to learn from.",
}


class Command(NellCommand):
    help = "Show what NELL has read and what it believes."

    def handle(
        self,
        as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False,
        files: Annotated[bool, typer.Option("--files", help="List each file's outcome instead.")] = False,
    ) -> None:
        if files:
            rows = File.objects.order_by("source", "name").values_list("source__name", "name", "outcome", "reason")
            listed = [dict(zip(("source", "name", "outcome", "reason"), row, strict=True)) for row in rows]
            print(json.dumps(listed) if as_json else "\n".join(map("\t".join, rows)))
            return
        now = overview()
        if as_json:
            print(json.dumps(now._asdict()))
            return
        print(f"Corpus     {count(now.documents, 'document')}, {count(now.words, 'word')}")
        print(f"Ontology   {count(now.categories, 'category')}, {count(now.relations, 'relation')}")
        print(f"Iteration  {now.iteration}" + (f", estimated precision {now.precision:.2f}" if now.precision else ""))
        print("Beliefs    " + ", ".join(f"{number:,} {status}" for status, number in now.beliefs.items()))
        if not now.categories:
            print("Start with `nell start FOLDER` or `nell ontology load FILE`, or try `nell demo`.")
        else:
            print(ACTIVITIES[now.activity] if now.documents or now.activity == "reading" else "Next: `nell add PATH`.")

"""A request for every page and endpoint, about one belief of `benchmarks.invented`."""

import json
from io import BytesIO
from typing import Any, NamedTuple

from benchmarks import invented

API = "/api/v1"


class Request(NamedTuple):
    url: str
    method: str = "GET"
    body: dict[str, Any] | str = ""
    """A form, or JSON."""


def pages(number: int) -> dict[str, str]:
    """Those that people open all day."""
    from nellweb.site.references import claim_url

    claim, name = invented.claim(number), invented.name(number // invented.CLAIMS_A_CONCEPT)
    predicate = f"/predicates/{claim.predicate}/"
    return {
        "home": "/",
        "home, polling": "/?part=activity",
        "ontology": "/ontology/",
        "predicate": predicate,
        "predicate, deep page": f"{predicate}?after=0.85_0",
        "predicate, candidates": f"{predicate}?status=candidate&sort=doubtful",
        "predicate, newest": f"{predicate}?sort=newest",
        "predicate, filtered": f"{predicate}?typed={name[: 1 + number % 7]}",
        "patterns": f"{predicate}features/",
        "rules": f"{predicate}rules/",
        "accuracy": f"{predicate}accuracy/",
        "edit": f"{predicate}edit/",
        "search": f"/search/?q={name[:2]}",
        "concept": f"/concepts/{claim.subject}",
        "concept, a hub": f"/concepts/{invented.concept(number % invented.HUBS)}",
        "belief": claim_url(claim),
        "trace": claim_url(claim, "trace"),
        "document": f"/documents/{invented.document(number).key}/",
        "audits": "/audits/",
        "audit": "/audits/draw/",
        "blocked": "/blocked/",
        "history": "/history/",
        "sources": "/sources/",
        "downloads": "/downloads/",
        "people": "/people/",
    }


def everything(number: int) -> dict[str, Request]:
    """For an admin, on an install that has a folder among its sources, verdicts, an import and proposals."""
    site = {name: Request(url) for name, url in pages(number).items()} | _other_pages(number) | _forms(number)
    return site | {f"{each.method} {each.url.partition('?')[0]}{note}": each for note, each in _endpoints(number)}


def _other_pages(number: int) -> dict[str, Request]:
    from django.contrib.auth.models import User

    from kb.models import File
    from nellweb.site.accounts import password_path

    claim, name = invented.claim(number), invented.name(number // invented.CLAIMS_A_CONCEPT)
    urls = {
        "sign in": "/sign-in/",
        "setup, a spent link": "/setup/spent/",
        "welcome": password_path(User.objects.get_or_create(username="invited")[0]),
        "password": "/password/",
        "tokens": "/tokens/",
        "name": f"/name/?name={name}",
        "ask": f"/ask/?predicate=category3&subject={claim.subject}",
        "merges": f"/merges/?concept={claim.subject}&q={name[:2]}",
        "review": "/review/",
        "disputes": "/disputes/",
        "import": "/imports/",
        "new category": "/ontology/new-category/",
        "new relation": "/ontology/new-relation/",
        "load an ontology": "/ontology/load/",
        "remove a predicate, asking": f"/predicates/{claim.predicate}/remove/",
        "source": f"/sources/{_folder()}/",
        "source, unread files": f"/sources/{_folder()}/?unread",
        "file": f"/files/{File.objects.earliest('pk').pk}/",
        "download the ontology": "/downloads/ontology.yaml",
        "download the beliefs": "/downloads/beliefs",
        "proposals": "/proposals/",
        "proposal": f"/proposals/{_proposal()}/",
        "proposal, its sentences": f"/proposals/{_proposal()}/sentences/",
        "imports": "/imports/",
        "health": "/health",
        "metrics": "/metrics",
    }
    return {name: Request(url) for name, url in urls.items()}


def _forms(number: int) -> dict[str, Request]:
    from django.contrib.auth.models import User

    from kb.models import Change, Proposal, Source
    from kb.models.training import Question
    from nellweb.site.references import token

    claim, topic = invented.claim(number), token(Question.objects.filter(closed=False).earliest("pk").topic)
    table = f"subject_id,predicate,object_id,verdict\n{claim.subject},{claim.predicate},{claim.object},no\n"
    seeds = [names[0] for names in Proposal.objects.get(key=_proposal()).found.seeds]
    site = Source.objects.get_or_create(kind=Source.Kind.WEB, location="http://127.0.0.1/", every=0)[0]
    forms: dict[str, tuple[str, dict[str, Any]]] = {
        "a verdict": ("/verdicts/", {"no": token(claim)}),
        "a table of one verdict": ("/verdicts/table/", {"file": _upload("verdicts.csv", table)}),
        "a decision": ("/decisions/", {"no": topic}),
        "review, an answer": ("/review/", {"topic": topic, "action": "no"}),
        "undo a table": (f"/history/{Change.objects.filter(kind='verdicts').earliest('pk').pk}/undo/", {}),
        "settle a dispute that is gone": ("/disputes/1/", {}),
        "pause": ("/learning/", {"action": "pause"}),
        "suggest seeds": ("/ontology/suggestions/", {"name": "school"}),
        "add text": ("/sources/add/", {"text": invented.document(number).text}),
        "add an address": ("/sources/add-address/", {"address": "http://127.0.0.1/new"}),
        "visit a site": (f"/sources/{site.pk}/visit/", {}),
        "remove a predicate": (f"/predicates/{claim.predicate}/remove/", {}),
        "remove a document": (f"/documents/{invented.document(number).key}/remove/", {}),
        "remove the folder": (f"/sources/{_folder()}/remove/", {}),
        "propose": ("/proposals/refresh/", {}),
        "choose proposals": ("/proposals/choose/", {"chosen": _proposal(), f"seeds-{_proposal()}": seeds}),
        "accept a proposal": ("/proposals/answer/", {"accept": _proposal()}),
        "import a term": ("/imports/", {"file": _upload("terms.csv", "id,name,category\nX1,Extra,category1\n")}),
        "undo an import": (f"/imports/{Change.objects.filter(kind='import').earliest('pk').sequence}/undo/", {}),
        "set a role": (f"/people/{User.objects.get(username='invited').pk}/role/", {"role": "trainer"}),
        "make browsing public": ("/people/public/", {"public": "yes"}),
        "sign out": ("/sign-out/", {}),
    }
    return {name: Request(url, "POST", form) for name, (url, form) in forms.items()}


def _endpoints(number: int) -> list[tuple[str, Request]]:
    from kb.models import Change
    from kb.models.training import Question

    claim, name = invented.claim(number), invented.name(number // invented.CLAIMS_A_CONCEPT)
    ids = {"predicate": claim.predicate, "subject_id": claim.subject, "object_id": claim.object or None}
    plain = "beliefs export concepts changes feed.atom ontology rules patterns accuracy verdicts review sources status"
    reads = [*plain.split(), "iterations", "proposals", "docs", "openapi.json", "", f"concepts/search?q={name[:2]}"]
    reads += [f"belief?predicate={claim.predicate}&subject_id={claim.subject}&object_id={claim.object}"]
    reads += [f"concept?id={claim.subject}", f"sources/{_folder()}", f"sources/{_folder()}/files"]
    reads += ["proposals", f"proposals/{_proposal()}"]
    filters = ["min_confidence=0.9999", "iteration=2", f"concept={claim.subject}", "order=claim", "status=rejected"]
    writes: dict[str, dict[str, Any] | str] = {
        "annotate": json.dumps({"text": invented.document(number).text}),
        "verdicts": json.dumps({"verdicts": [ids | {"verdict": "no"}]}),
        f"review/{Question.objects.filter(closed=False).earliest('pk').key}": json.dumps({"verdict": "no"}),
        "addresses": json.dumps({"url": "http://127.0.0.1/new"}),
        "ontology": {"file": _upload("ontology.yaml", invented.ontology_file())},
        "sources": {"files": _upload("text.txt", invented.document(number).text)},
        "proposals": "",
        f"proposals/{_proposal()}/accept": "{}",
        f"proposals/{_proposal()}/reject": "",
        "run": "",
        "pause": "",
    }
    deletions = [f"verdicts/{Change.objects.filter(kind='verdicts').earliest('pk').sequence}", f"sources/{_folder()}"]
    return [
        *(("", Request(f"{API}/{each}")) for each in reads),
        *((f", by {each.partition('=')[0]}", Request(f"{API}/beliefs?{each}")) for each in filters),
        *(("", Request(f"{API}/{each}", "POST", body)) for each, body in writes.items()),
        *(("", Request(f"{API}/{each}", "DELETE")) for each in deletions),
    ]


def _folder() -> int:
    from kb.models import Source

    return Source.objects.get(kind=Source.Kind.PATH).pk


def _proposal() -> str:
    from kb.models import Proposal

    return Proposal.objects.earliest("key").key


def _upload(name: str, text: str) -> BytesIO:
    file = BytesIO(text.encode())
    file.name = name
    return file

"""Every page, as every role: who may open it, what it costs, and that users' text stays text."""

import pytest
from django.urls import reverse

from kb import access
from kb.models import Change, Dispute, File, Proposal, Source
from kb.models.training import Topic
from kb.training import answers
from learners.snapshot import concept_id
from nellweb.site import routes
from nellweb.site.references import claim_url
from tests import atlas, offering
from tests.cast import person, visitor
from tests.knowledge import claim

pytestmark = pytest.mark.django_db

OSLO = claim(f"{atlas.MARKUP}Oslo city")
OPEN_TO_ALL = {"sign-in", "sign-out", "setup", "welcome"}


def pages():
    """By name: the least role, an address, and the most queries that an admin's GET may cost. None if it takes POST."""
    source, file, key = Source.objects.get().pk, File.objects.get().pk, atlas.DOCUMENT.key
    return {
        "home": ("viewer", "/", 18),
        "password": ("viewer", "/password/", 2),
        "tokens": ("viewer", "/tokens/", 4),
        "search": ("viewer", "/search/?q=<bl", 8),
        "name": ("viewer", f"/name/?name={atlas.MARKUP}Oslo", 8),
        "concept": ("viewer", f"/concepts/{concept_id('Peru')}", 15),
        "ask": ("viewer", f"/ask/?subject={concept_id('Lima')}&predicate=cityIn&other=peru", 5),
        "document": ("viewer", f"/documents/{key}/?start=24&end=49", 5),
        "belief": ("viewer", claim_url(OSLO), 12),
        "trace": ("viewer", claim_url(claim("Mordor city"), "trace"), 16),
        "ontology": ("viewer", "/ontology/", 5),
        "predicate": ("viewer", "/predicates/city/", 8),
        "features": ("viewer", "/predicates/city/features/", 9),
        "rules": ("viewer", "/predicates/cityIn/rules/", 9),
        "accuracy": ("viewer", "/predicates/city/accuracy/", 9),
        "audits": ("viewer", "/audits/", 6),
        "downloads": ("viewer", "/downloads/", 4),
        "download": ("viewer", "/downloads/beliefs?format=tsv", 3),
        "dump": ("viewer", "/downloads/ontology.yaml", 4),
        "control": ("trainer", "/learning/", None),
        "review": ("trainer", "/review/?predicate=city", 32),
        "audit": ("trainer", "/audits/draw/", 32),
        "blocked": ("trainer", "/blocked/", 6),
        "judge": ("trainer", "/verdicts/", None),
        "feedback": ("trainer", "/verdicts/table/", None),
        "decide": ("trainer", "/decisions/", None),
        "history": ("trainer", "/history/", 8),
        "undo": ("trainer", f"/history/{Change.objects.latest('pk').pk}/undo/", None),
        "merges": ("trainer", f"/merges/?concept={concept_id('Lima')}&q=<bl", 7),
        "new-category": ("trainer", "/ontology/new-category/", 5),
        "new-relation": ("trainer", "/ontology/new-relation/", 5),
        "suggest": ("trainer", "/ontology/suggestions/", None),
        "load": ("trainer", "/ontology/load/", 3),
        "edit": ("trainer", "/predicates/cityIn/edit/", 6),
        "remove": ("trainer", "/predicates/city/remove/", 6),
        "proposals": ("trainer", "/proposals/", 17),
        "propose": ("trainer", "/proposals/refresh/", None),
        "choose": ("trainer", "/proposals/choose/", None),
        "answer-proposal": ("trainer", "/proposals/answer/", None),
        "proposal": ("trainer", f"/proposals/{Proposal.objects.get().key}/", 12),
        "proposal-sentences": ("trainer", f"/proposals/{Proposal.objects.get().key}/sentences/", 6),
        "sources": ("trainer", "/sources/", 6),
        "add": ("trainer", "/sources/add/", None),
        "add-address": ("trainer", "/sources/add-address/", None),
        "visit": ("trainer", f"/sources/{source}/visit/", None),
        "source": ("trainer", f"/sources/{source}/", 5),
        "file": ("trainer", f"/files/{file}/", 5),
        "remove-source": ("admin", f"/sources/{source}/remove/", None),
        "remove-document": ("admin", f"/documents/{key}/remove/", None),
        "import": ("admin", "/imports/", 5),
        "undo-import": ("admin", "/imports/99/undo/", None),
        "disputes": ("admin", "/disputes/", 12),
        "settle": ("admin", f"/disputes/{Dispute.objects.get().pk}/", None),
        "people": ("admin", "/people/", 5),
        "set-role": ("admin", f"/people/{person('viewer').pk}/role/", None),
        "set-public": ("admin", "/people/public/", None),
    }


@pytest.fixture
def knowledge():
    atlas.add_text()
    atlas.furnish({f"Town{n} {said}": 0.999 for n in range(60) for said in ("city", "cityIn Peru")})
    offering.offer(offering.category("river", f"{atlas.MARKUP}Nile"))
    answers.answer(Topic.of(OSLO), True, person("trainer"), channel="audit")
    answers.answer(Topic.of(OSLO), False, person("colleague"), channel="site")


def test_each_role_opens_its_own_pages_and_no_others(knowledge):
    assert pages().keys() | OPEN_TO_ALL >= {route.name for route in routes.urlpatterns}
    ranks = [None, "viewer", "trainer", "admin"]
    for public in (False, True):
        access.make_browsing_public(public)
        for role in ranks:
            client = visitor(role)
            for name, (needed, url, budget) in pages().items():
                response = client.get(url)
                if ranks.index(role) >= ranks.index(needed) or (public and needed == "viewer"):
                    assert response.status_code in ((200, 302) if budget else (405,)), (role, name)
                    assert name in ("ask", "password", "tokens") or response.status_code != 302, (role, name)
                elif role:
                    assert response.status_code == client.post(url).status_code == 403, (role, name)
                else:
                    assert response.url.startswith("/sign-in/"), name
                    assert client.post(url).url.startswith("/sign-in/"), name


def test_pages_keep_to_their_budgets_of_queries_and_show_markup_as_text(knowledge, django_assert_max_num_queries):
    client, escaped = visitor("admin"), set()
    for name, (_, url, budget) in pages().items():
        if budget:
            with django_assert_max_num_queries(budget, info=name):
                response = client.get(url)
            assert "script-src 'self';" in response["Content-Security-Policy"]
            if response["Content-Type"].startswith("text/html"):
                assert atlas.MARKUP not in response.text, name
                assert "javascript:" not in response.text, name
                escaped |= {name} if "&lt;blink&gt;" in response.text else set()
    assert escaped >= {
        "proposals",
        "proposal",
        "search",
        "concept",
        "document",
        "belief",
        "predicate",
        "features",
        "rules",
        "history",
        "file",
    }


def test_nonsense_in_an_address_or_a_form_gets_an_answer_and_never_a_crash(knowledge):
    client = visitor("admin")
    keys = "q name at start end after sort status typed predicate subject format topic yes claims undo unskip action"
    keys += " show accept chosen"
    for value in ["\0", "9" * 30, '["claim","x","y"]']:
        for name, (_, url, _) in pages().items():
            sent = dict.fromkeys(keys.split(), value)
            assert client.get(url.partition("?")[0], sent).status_code < 500, name
            if not name.startswith(("remove", "settle")):
                assert client.post(url, sent).status_code < 500, name


def test_every_page_of_an_empty_install_says_what_to_do():
    client = visitor("admin")
    for name in [
        "ontology",
        "review",
        "audit",
        "audits",
        "blocked",
        "history",
        "sources",
        "disputes",
        "proposals",
        "new-relation",
    ]:
        assert 'empty"' in client.get(reverse(name)).text, name
    assert "Define a category" in client.get("/").text


def test_a_form_without_its_token_is_refused():
    client = visitor("admin")
    client.handler.enforce_csrf_checks = True
    assert client.post("/people/public/", {"public": "yes"}).status_code == 403
    assert not access.browsing_is_public()

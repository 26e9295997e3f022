import pytest
from django.core.files.base import ContentFile

from kb.models import Change, Dispute
from nellweb.site.references import token
from tests import atlas
from tests.cast import HTMX, visitor
from tests.knowledge import claim, statuses


@pytest.fixture(autouse=True)
def knowledge(db):
    atlas.furnish()


def press(name, answer, words, **more):
    return visitor(name).post("/verdicts/", {answer: token(claim(words)), **more}, headers=HTMX)


def test_a_thumb_shows_at_once_and_pressing_it_again_takes_it_back(django_assert_max_num_queries):
    client, sent = visitor("trainer"), {"no": token(claim("Mordor city"))}
    with django_assert_max_num_queries(28):
        response = client.post("/verdicts/", sent, headers=HTMX)
    assert "Rejected: Mordor is a city." in response.text
    assert statuses()["Mordor city"] == "rejected"
    client.post("/verdicts/", sent, headers=HTMX)
    assert statuses()["Mordor city"] == "believed"


def test_a_bulk_verdict_is_one_step_to_undo():
    client, before = visitor("trainer"), statuses()
    lot = ["Mordor city", "Gondor city", "Rohan city"]
    client.post("/verdicts/", {"no": "", "claims": [token(claim(words)) for words in lot]})
    assert {statuses()[words] for words in lot} == {"rejected"}
    client.post(f"/history/{Change.objects.latest('pk').pk}/undo/")
    assert statuses() == before


def test_contradicting_a_seed_offers_to_replace_it():
    assert "Replace it" in press("trainer", "no", "Paris cityIn France").text
    assert statuses()["Paris cityIn France"] == "seed"
    press("trainer", "no", "Paris cityIn France", replace="yes")
    assert statuses()["Paris cityIn France"] == "rejected"


def test_contradicting_a_colleague_goes_to_an_admin():
    press("trainer", "yes", "Mordor city")
    assert "an admin will decide" in press("colleague", "no", "Mordor city").text
    visitor("admin").post(f"/disputes/{Dispute.objects.get().pk}/", {"uphold": ""})
    assert statuses()["Mordor city"] == "rejected"


def test_verdicts_come_from_a_spreadsheet_too():
    table = ContentFile(b"Subject;Predicate;Object;Verdict\r\nMordor;city;;no\r\nLima;town;;yes\r\n", "mine.csv")
    page = visitor("trainer").post("/verdicts/table/", {"file": table}, follow=True).text
    assert "mine.csv, line 3: Unknown predicate" in page
    assert statuses()["Mordor city"] == "rejected"


def test_the_undo_key_of_the_queue_never_reaches_a_step_made_elsewhere():
    press("trainer", "no", "Mordor city")
    assert visitor("trainer").get("/review/").context["recent"] == []

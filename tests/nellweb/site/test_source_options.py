import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.models import Source
from kb.sources.adding import add_path
from tests.cast import visitor
from tests.corpus import do_jobs, texts
from tests.website import Website, html

pytestmark = pytest.mark.django_db

LIMA, OSLO = "They say that Lima is a city by the sea.", "It is known that Oslo is a city in the north."


def test_a_site_is_added_with_a_budget_that_can_be_raised(settings):
    settings.NELL_ALLOW_PRIVATE, settings.NELL_CRAWL_DELAY = ["127.0.0.1"], 0
    trainer = visitor("trainer")
    with Website() as site:
        site["/"], site["/oslo"] = html(LIMA, "oslo"), html(OSLO)
        trainer.post("/sources/add-address/", {"address": site.origin, "crawl": "on", "pages": "1", "every": "3600s"})
        do_jobs()
        address = f"/sources/{Source.objects.get(every=3600).pk}/"
        assert "more links than its budget of 1 page" in trainer.get(address).text
        trainer.post(f"{address}visit/", {"crawl": "on", "pages": "5", "scope": "", "every": "never"})
        assert "Fetching" in trainer.get(address).text
        do_jobs()
    assert texts() == [OSLO, LIMA]
    assert "not visited again" in trainer.get(address).text


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"address": "/home/notes"}, "Give a web address"),
        ({"address": "file:///home/notes"}, "not an http"),
        ({"address": "http://127.0.0.1/", "pages": "many"}, "whole number"),
    ],
)
def test_a_mistake_adds_nothing_and_says_why(form, message):
    assert message in visitor("trainer").post("/sources/add-address/", form, follow=True).text
    assert not Source.objects.exists()


def test_an_uploads_fields_can_be_named():
    table = SimpleUploadedFile("a.csv", f"left,right\n{LIMA},{OSLO}\n".encode())
    visitor("trainer").post("/sources/add/", {"files": table, "text_field": "right"})
    do_jobs()
    assert texts() == [OSLO]


def test_the_site_cannot_have_a_folder_on_the_server_visited(tmp_path):
    assert visitor("admin").post(f"/sources/{add_path(tmp_path).source.pk}/visit/").status_code == 404

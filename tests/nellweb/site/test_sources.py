import socket

import pytest
from django.core.files.base import ContentFile

from kb.models import Document, Source, State
from tests.atlas import do_jobs
from tests.cast import visitor
from tests.knowledge import iterate, load

pytestmark = pytest.mark.django_db

LIMA, OSLO = "They say that Lima is a city by the sea.", "It is known that Oslo is a city in the north."


def test_text_is_uploaded_or_pasted_and_each_file_says_how_it_went():
    trainer = visitor("trainer")
    files = [ContentFile(LIMA.encode(), "lima.txt"), ContentFile(b"\0\1\2\3" * 99, "noise.bin")]
    assert "reading" in trainer.post("/sources/add/", {"files": files, "text": OSLO}, follow=True).text
    do_jobs()
    assert "1 not read" in trainer.get("/sources/").text
    unread = trainer.get(f"/sources/{Source.objects.get().pk}/?unread").context["files"]
    assert [(file.name, bool(file.reason)) for file, _ in unread] == [("noise.bin", True)]
    assert State.get().documents == 2


def test_an_admin_removes_a_document_and_then_its_source():
    admin = visitor("admin")
    admin.post("/sources/add/", {"files": [ContentFile(LIMA.encode(), "lima.txt")], "text": OSLO})
    do_jobs()
    page = f"/documents/{Document.objects.first().key}/"
    admin.post(f"{page}remove/")
    assert (admin.get(page).status_code, State.get().documents) == (404, 1)
    admin.post(f"/sources/{Source.objects.get().pk}/remove/")
    assert State.get().documents == 0


def test_an_address_on_the_web_is_added_but_never_a_path_on_the_server(tmp_path, settings):
    (secret := tmp_path / "secret.txt").write_text(LIMA)
    trainer = visitor("trainer")
    with socket.create_server(("127.0.0.1", 0)) as server:
        ours = f"http://127.0.0.1:{server.getsockname()[1]}/"
        for address in (str(secret), secret.as_uri(), ours):
            assert "notice error" in trainer.post("/sources/add-address/", {"address": address}, follow=True).text
        assert not Source.objects.exists()
        settings.NELL_ALLOW_PRIVATE = ["127.0.0.1"]
        trainer.post("/sources/add-address/", {"address": ours, "crawl": "on"})
    assert Source.objects.values_list("location", "crawl").get() == (ours, True)


def test_a_download_has_the_chosen_format_and_statuses():
    load()
    iterate({"Lima city": 0.9, "Quito city": 0.5})
    response = visitor("viewer").get("/downloads/beliefs?format=tsv&status=candidate")
    assert "beliefs.tsv" in response["Content-Disposition"]
    assert [line.split(b"\t")[0] for line in response.getvalue().splitlines()] == [b"subject", b"Quito"]

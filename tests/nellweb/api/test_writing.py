import socket

from django.core.files.uploadedfile import SimpleUploadedFile

from kb.models import Job, State
from tests import atlas
from tests.knowledge import ONTOLOGY, claim, statuses


def verdict(words, answer):
    predicate, subject, object = claim(words)
    return {
        "verdicts": [{"predicate": predicate, "subject_id": subject, "object_id": object or None, "verdict": answer}]
    }


def test_a_verdict_shows_at_once_is_logged_and_can_be_undone_by_its_author(api, caller):
    batch = api("post", "/verdicts", verdict("Mordor city", "no"))["batch"]
    assert statuses()["Mordor city"] == "rejected"
    caller("colleague")("delete", f"/verdicts/{batch}", expect=403)
    assert api("delete", f"/verdicts/{batch}") == {"undone": 1}
    assert statuses()["Mordor city"] == "believed"
    (logged,) = api.every("/verdicts")
    assert (logged["subject"], logged["user"], logged["standing"]) == ("Mordor", "trainer", False)


def test_a_contradiction_is_refused_replaced_or_disputed(api, caller):
    error = api("post", "/verdicts", verdict("Paris city", "no"), expect=409)["error"]
    assert "the seed" in error["details"][0]["message"]
    api("post", "/verdicts", verdict("Paris city", "no") | {"replace": True})
    assert caller("colleague")("post", "/verdicts", verdict("Paris city", "yes")) == {"batch": None, "disputed": 1}
    assert statuses()["Paris city"] == "rejected"


def test_an_answered_question_leaves_the_queue(api):
    question = next(each for each in api.every("/review", limit=3) if each["kind"] == "claim")
    assert api("post", f"/review/{question['key']}", {"verdict": "no"})["batch"]
    assert question["key"] not in [each["key"] for each in api.every("/review")]
    assert api.every("/verdicts")[0]["subject_id"] == question["belief"]["subject_id"]


def test_an_upload_is_read_and_an_admin_removes_it(api, caller):
    files = [
        SimpleUploadedFile("a.txt", b"It is known that Oslo is a city in the north."),
        SimpleUploadedFile("b.txt", b""),
    ]
    source = api.post("/api/v1/sources", {"files": files}).json()
    assert source["pending"] == 2
    atlas.do_jobs()
    assert [each["outcome"] for each in api.every(f"/sources/{source['id']}/files")] == ["read", "skipped"]
    assert [each["documents"] for each in api.every("/sources", limit=1)] == [1, 1]
    assert caller("admin")("delete", f"/sources/{source['id']}") == {"documents": 1}
    assert State.get().documents == 1


def test_an_address_is_queued_unless_it_is_private(api, settings):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = {"url": f"http://127.0.0.1:{server.getsockname()[1]}/", "crawl": True}
        api("post", "/addresses", address, expect=400)
        settings.NELL_ALLOW_PRIVATE = ["127.0.0.1"]
        assert api("post", "/addresses", address, expect=202)["kind"] == "web"
    assert Job.objects.open().filter(kind="crawl").exists()


def test_an_ontology_is_loaded_and_learning_runs_and_pauses(api):
    file = SimpleUploadedFile("ontology.yaml", ONTOLOGY.replace("  person:", "  river:\n  person:").encode())
    assert api.post("/api/v1/ontology", {"file": file}).json()["added"] == ["river"]
    assert api("post", "/pause")["activity"] == "paused"
    assert api("post", "/run", iterations=2)["activity"] == "learning"


def test_only_an_admin_loads_an_ontology_over_other_peoples_verdicts(api, caller):
    def replace(loader):
        file = SimpleUploadedFile("ontology.yaml", ONTOLOGY.replace("seeds: [Paris]", "seeds: [Mordor]").encode())
        return loader.post("/api/v1/ontology?replace=true", {"file": file}).status_code, statuses()["Mordor city"]

    caller("colleague")("post", "/verdicts", verdict("Mordor city", "no"))
    assert replace(api) == (403, "rejected")
    assert replace(caller("admin")) == (200, "seed")

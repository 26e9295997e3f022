from datetime import timedelta

from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from kb import tokens
from kb.jobs import leases
from kb.models import Job
from kb.store import corpus_store
from tests.cast import person


def test_health_answers_anyone_at_any_address_and_names_what_failed(db, client):
    assert client.get("/health", headers={"Host": "10.1.2.3"}).json() == {"database": True, "store": True}
    corpus_store().files.delete(["format"])
    response = client.get("/health")
    assert (response.status_code, response.json()) == (503, {"database": True, "store": False})


def test_metrics_need_a_token_and_show_the_backlog(db, client):
    Job.objects.create(kind="read", created=timezone.now() - timedelta(minutes=5))
    leases.put_off(leases.claim(Job.objects.create(kind="index").pk), timedelta(minutes=1), "No space left")
    assert client.get("/metrics").status_code == 401
    text = client.get("/metrics", headers={"Authorization": f"Bearer {tokens.create(person('viewer'), 'it')}"}).text
    found = {
        (each.name, *each.labels.values()): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert [found["nell_jobs", kind, "held_up"] for kind in ("read", "index")] == [0, 1]
    assert (found["nell_job_wait_seconds", "read"] >= 300, found["nell_job_wait_seconds", "index"]) == (True, 0)
    assert found["nell_request_seconds_count", "/metrics", "401"] >= 1

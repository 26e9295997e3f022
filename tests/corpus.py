"""The corpus's jobs, done in the test's own process."""

from django.utils.module_loading import import_string

from kb import evidence
from kb.jobs import leases
from kb.jobs.kinds import KINDS
from kb.models import Document, File, Job, State


def do_jobs():
    while pending := Job.objects.ready().order_by("pk").first():
        job = leases.claim(pending.pk)
        import_string(KINDS[job.kind].work)(job, lambda step: None)
        leases.finish(job)


def texts():
    found = evidence.read_documents(Document.objects.values_list("key", flat=True))
    assert State.get().documents == len(found)
    assert State.get().words == sum(Document.objects.filter(hidden=False).values_list("words", flat=True))
    return sorted(document.text.strip() for document in found.values())


def outcomes():
    """The latest outcome of each file, by the last part of its name."""
    return {file.name.rpartition("/")[2]: file.outcome for file in File.objects.order_by("pk")}

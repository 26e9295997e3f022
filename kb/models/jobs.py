"""Work to be done. The row is the truth, and a Celery message is only a reminder of it."""

from typing import ClassVar, Self

from django.db import models
from django.utils import timezone


class JobQuerySet(models.QuerySet["Job"]):
    def open(self) -> Self:
        return self.filter(status__in=[Job.Status.PENDING, Job.Status.RUNNING])

    def ready(self) -> Self:
        return self.open().exclude(due__gt=timezone.now())


class Job(models.Model):
    """Creating a row is all it takes to have the work done. `kb.jobs.kinds` lists the kinds."""

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=16)
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=9, choices=Status, default=Status.PENDING, db_index=True)
    attempts = models.IntegerField(default=0)
    holder = models.TextField(default="", help_text="The host and process that hold the lease.")
    lease = models.DateTimeField(null=True, help_text="When the lease runs out.")
    step = models.TextField(default="", help_text="What it is doing now.")
    error = models.TextField(default="")
    created = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField(null=True, help_text="If set, it is not sent to a worker before then.")

    objects: ClassVar = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

from typing import Annotated

import typer
from django.conf import settings

from learners.errors import InputError
from nellweb.management.base import NellCommand, say, wait_until_stopped


class Command(NellCommand):
    help = "Do jobs from Redis, beside any number of other workers."

    def handle(
        self,
        concurrency: Annotated[int | None, typer.Option(min=1, help="Jobs at once. By default, one a core.")] = None,
    ) -> None:
        from kb.jobs.worker import Dispatcher

        if not settings.REDIS_URL:
            raise InputError("A worker needs REDIS_URL. Without it, every command does its own jobs.")
        dispatcher = Dispatcher()
        with dispatcher.consuming(concurrency), dispatcher.sweeping():
            say("Waiting for jobs.")
            wait_until_stopped()

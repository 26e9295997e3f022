import sys

from kb import health
from nellweb.management.base import NellCommand


class Command(NellCommand):
    help = "Check that the database, the store and the broker answer."

    def handle(self) -> None:
        parts = health.check()
        for name, answers in parts.items():
            print(f"{name:<10} {'ok' if answers else 'failed'}")
        if not all(parts.values()):
            sys.exit(1)

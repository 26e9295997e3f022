from nellweb.management.base import NellCommand, say, wait_until_stopped


class Command(NellCommand):
    help = "Revisit the sources and start learning, for sites that serve with --no-schedule."

    def handle(self) -> None:
        from kb.sources.schedule import never_ending

        with never_ending():
            say("Watching the sources, and for anything new to learn from.")
            wait_until_stopped()

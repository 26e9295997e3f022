"""What every command shares: an install that is ready, and mistakes reported without a traceback."""

import os
import sys
from typing import Any

from django.db import OperationalError
from django_typer.management import TyperCommand

from kb import install
from learners.errors import InputError

INTERRUPTED = 130


def say(message: str) -> None:
    """Messages go to standard error, which leaves standard output to results."""
    print(message, file=sys.stderr, flush=True)


class NellCommand(TyperCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "force_color",
        "no_color",
        "pythonpath",
        "settings",
        "show_locals",
        "hide_locals",
        "skip_checks",
        "traceback",
        "verbosity",
        "version",
    }
    needs_install = True
    """False for a command that works on files alone, which then creates no NELL_HOME."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_install:
                install.prepare()
            return super().execute(*args, **options)
        except InputError as error:
            sys.exit(str(error))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the flush at exit complains again.
        except OSError as error:
            sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        except OperationalError as error:
            sys.exit(f"The database cannot be used: {str(error).strip()}")
        except KeyboardInterrupt:
            say("Stopped. The same command carries on from here.")
            sys.exit(INTERRUPTED)

"""What every command shares: an install that is ready, and mistakes reported without a traceback."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db import InterfaceError, OperationalError
from django_typer.management import TyperCommand

from kb import install
from learners.errors import InputError

INTERRUPTED = 130


def say(message: str) -> None:
    """Messages go to standard error, which leaves standard output to results."""
    print(message, file=sys.stderr, flush=True)


def write_whole(path: Path | None, chunks: Iterable[bytes]) -> None:
    """Write to standard output, or to a file that keeps what it had unless all of it is written."""
    if path is None or str(path) == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    elif not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    elif path.exists() and (path.is_symlink() or not path.is_file()):
        with path.open("wb") as file:
            file.writelines(chunks)
    else:
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with draft.open("wb") as file:
                file.writelines(chunks)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def wait_until_stopped() -> None:
    """For a command whose threads do its work. Being stopped is how it normally ends."""
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)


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
        except (OperationalError, InterfaceError) as error:
            sys.exit(f"The database cannot be used: {str(error).strip()}")
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)

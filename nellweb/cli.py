"""The `nell` command: Django's command line, with a help page that lists our commands alone."""

import os
import re
import signal
import sys
from difflib import get_close_matches
from importlib import metadata
from pathlib import Path


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nellweb.settings")
    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(_overview())
        case ["--version"]:
            print(metadata.version("nell"))
        case [name, *_]:
            import django
            from django.core.management import execute_from_command_line, get_commands

            django.setup()
            if name != "help" and name not in get_commands():
                close = get_close_matches(name, _our_commands(), n=1)
                hint = f"Did you mean `nell {close[0]}`?" if close else "`nell --help` lists them."
                sys.exit(f"There is no command {name!r}. {hint}")
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that jobs in hand are given back.
            execute_from_command_line(["nell", *sys.argv[1:]])


def _our_commands() -> dict[str, str]:
    """Each with its `help`, read from the source, since importing them all takes over a second."""
    return {
        path.stem: found[1]
        for path in sorted(Path(__file__).parent.glob("management/commands/[a-z]*.py"))
        if (found := re.search(r'^    help = \(?\s*"(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE))
    }


def _overview() -> str:
    lines = [f"  {name:<10} {help}" for name, help in _our_commands().items()]
    return "\n".join(
        [
            "NELL reads your text and grows a knowledge base.\n\nUsage: nell COMMAND [OPTIONS]\n",
            *lines,
            "\nStart with `nell demo`, or `nell start FOLDER`. `nell COMMAND --help` explains each command.",
            "State lives in the folder NELL_HOME (default ./nell-data).",
        ]
    )

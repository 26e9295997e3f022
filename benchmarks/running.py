"""Running a command, and what that costs."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

MANAGE = Path(__file__).parent.parent / "manage.py"
PEAK = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, *resource.getrusage(resource.RUSAGE_CHILDREN)[:3])
"""
"""A child's peak memory starts from its parent's, so a small process in between does the measuring."""


class Cost(NamedTuple):
    cpu: float
    """With that of its children, and without that of any server or worker that was running already."""
    wall: float
    gigabytes: float
    """Of the largest process."""

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU-s, {self.wall:.1f} s, {1024 * self.gigabytes:,.0f} MB"


def cost(*command: object, environment: Mapping[str, str] | None = None) -> Cost:
    began, words = time.perf_counter(), list(map(str, command))
    status, user, system, peak = subprocess.check_output([sys.executable, "-c", PEAK, *words], env=environment).split()
    if int(status):
        sys.exit(f"This failed: {' '.join(words)}")
    return Cost(float(user) + float(system), time.perf_counter() - began, int(peak) / 2**20)


def install(home: Path, database_url: str = "", redis_url: str = "") -> dict[str, str]:
    """The environment of an install that is the benchmark's own, whatever the shell points to.

    Python keeps its bytecode, as it does by default. Otherwise each process would first compile all that it imports.
    """
    places = {"NELL_HOME": str(home), "NELL_STORE": "", "DATABASE_URL": database_url, "REDIS_URL": redis_url}
    return os.environ | places | {"PYTHONDONTWRITEBYTECODE": ""}


def nell(home: Path, *arguments: object, database_url: str = "", redis_url: str = "") -> Cost:
    return cost(sys.executable, MANAGE, *arguments, environment=install(home, database_url, redis_url))


def here(*arguments: object) -> Cost:
    """Run `nell` on the install that this process's environment names."""
    return cost(sys.executable, MANAGE, *arguments)

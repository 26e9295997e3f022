"""The served API does what its description and its manual say."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from nellweb.management.server import serving

MANUAL = (Path(__file__).parents[3] / "docs/api.md").read_text()


@pytest.fixture
def run(transactional_db, caller, knowledge, tmp_path):
    """Runs a program that knows the server's address and has an admin's token."""
    with serving("127.0.0.1", 0) as address:
        env = os.environ | {"NELL_URL": address.rstrip("/"), "NELL_TOKEN": caller("admin").secret, "no_proxy": "*"}

        def run(*command):
            done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=600)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        yield run


def examples(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL))


def test_the_manuals_examples_run(run, tmp_path):
    assert "Lima 0.99 ['Lima is a city in Peru.']" in run(sys.executable, "-c", examples("python"))
    printed = run("bash", "-ec", examples("sh"))
    assert all(part in printed for part in ('"subject":"Lima"', '"name":"notes.txt"', '"text":"Cusco"', "<feed"))
    assert "owl:Class" in (tmp_path / "beliefs.ttl").read_text()


def test_schemathesis_finds_no_crash_and_no_mismatch(run):
    # A request can fit the schema and still name a predicate or a cursor that does not exist, which gets 400.
    options = f"--max-examples {os.environ.get('NELL_API_EXAMPLES', 3)} --seed 1 --phases fuzzing"
    options += " --exclude-checks positive_data_acceptance"
    options += " --exclude-path /api/v1/addresses"  # It would look up whatever host the fuzzer invents.
    command = (
        f'"$0" -m schemathesis.cli run "$NELL_URL/api/v1/openapi.json" -H "Authorization: Bearer $NELL_TOKEN" {options}'
    )
    assert re.search(r"Tested: [1-9]", run("bash", "-c", command, sys.executable))

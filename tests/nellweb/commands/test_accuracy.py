import json
import os
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.planted import Shape, plant

TASK = plant(Shape(tasks=1, rows=1000, readers=4))[0]


@pytest.fixture
def accuracy(tmp_path):
    for name, signs in (
        ("city.csv", TASK.votes.signs),
        ("river.csv", -TASK.votes.signs),
        ("few.csv", TASK.votes.signs[:5]),
    ):
        np.savetxt(tmp_path / name, signs > 0, "%d", ",", header="a,b,c,[bold]d", comments="")

    def run(*arguments):
        command = [sys.executable, "-c", "from nellweb.cli import main; main()", "accuracy", *arguments]
        environment = os.environ | {"NELL_HOME": str(tmp_path / "home")}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    return run


def test_json_has_a_rate_or_null_for_each_voter_and_needs_no_database(accuracy, tmp_path):
    done = accuracy("./city.csv", "few.csv", "--json")
    rates = json.loads(done.stdout)
    assert list(rates["./city.csv"].values()) == pytest.approx(TASK.errors(), abs=0.03)
    assert rates["few.csv"] == dict.fromkeys(["a", "b", "c", "[bold]d"])
    assert "few.csv: too little to go on" in done.stderr
    assert not (tmp_path / "home").exists()


def test_the_logical_method_takes_constraints_and_writes_labels(accuracy, tmp_path):
    done = accuracy("city.csv", "river.csv", "--method=logical", "--exclusive=city,river", "--probabilities=out.csv")
    assert "[bold]d" in done.stdout
    probabilities = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1, usecols=2)
    assert np.mean((probabilities[:1000] > 0.5) == (TASK.truth > 0)) > 0.9


def test_a_missing_file_gets_one_clear_message(accuracy):
    done = accuracy("absent.csv", "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Cannot read absent.csv: No such file or directory.\n"

import os
import subprocess
import sys

import pytest


@pytest.fixture
def rules(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", "from nellweb.cli import main; main()", "rules", *arguments]
        environment = os.environ | {"NELL_HOME": str(tmp_path / "home")}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    return run


def test_mines_and_predicts_with_no_install(rules, tmp_path):
    facts = [f"city{i}\tcapitalOf\tland{i}\n" for i in range(30)] + [f"city{i}\tin\tland{i}\n" for i in range(1, 30)]
    (tmp_path / "facts.tsv").write_text("".join(facts))
    (tmp_path / "queries.tsv").write_text("city0\tin\t?\nAtlantis\tin\t?\n")
    mined = rules("mine", "facts.tsv", "-o", "rules.tsv")
    assert (mined.returncode, mined.stdout) == (0, "")
    assert "59 facts" in mined.stderr

    answered = rules("predict", "facts.tsv", "rules.tsv", "queries.tsv", "--explain")
    assert answered.stdout == "city0\tin\t?\tland0\t1\tin(x,y) <- capitalOf(x,y)\n"
    assert "never mentions Atlantis" in answered.stderr
    assert not (tmp_path / "home").exists()


def test_a_missing_file_gets_one_message(rules):
    failed = rules("mine", "nothing.tsv", "-o", "rules.tsv")
    assert failed.returncode
    assert failed.stderr == "Cannot read nothing.tsv: No such file or directory.\n"

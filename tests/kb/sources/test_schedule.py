import shutil

import pytest
from django.utils import timezone

from kb.models import File, Job, Source
from kb.sources import removal, schedule
from kb.sources.adding import add_path
from kb.sources.options import Options, interval
from learners.errors import InputError
from tests.corpus import do_jobs, outcomes, texts

pytestmark = pytest.mark.django_db

LIMA, OSLO, ROME = (f"They say that {city} is a city by the sea." for city in ("Lima", "Oslo", "Rome"))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lima.txt").write_text(LIMA)
    (tmp_path / "oslo.txt").write_text(OSLO)
    (tmp_path / "empty.txt").touch()
    add_path(tmp_path)
    do_jobs()
    return tmp_path


def later():
    Source.objects.exclude(due=None).update(due=timezone.now())
    schedule.visit_due()
    do_jobs()


def test_a_folder_is_read_again_when_it_is_due_and_only_what_changed(folder):
    jobs = Job.objects.count()
    later()
    (folder / "oslo.txt").write_text(f"{ROME}\n")
    schedule.visit_due()
    assert Job.objects.count() == jobs
    later()
    assert texts() == [LIMA, ROME]


def test_a_source_may_be_left_alone_for_ever(folder):
    add_path(folder, Options(every=interval("never")))
    (folder / "rome.txt").write_text(ROME)
    later()
    assert texts() == [LIMA, OSLO]


def test_a_deleted_file_keeps_its_text_until_the_source_is_pruned(folder):
    (folder / "oslo.txt").unlink()
    later()
    assert (texts(), File.objects.get(missing=True).name) == ([LIMA, OSLO], "oslo.txt")
    add_path(folder, Options(prune=True))
    assert texts() == [LIMA]


def test_a_folder_that_vanishes_keeps_its_text_even_if_pruned(folder):
    add_path(folder, Options(prune=True))
    do_jobs()
    moved = shutil.move(folder, f"{folder}-away")
    later()
    assert (texts(), File.objects.filter(missing=True).count()) == ([LIMA, OSLO], 3)
    shutil.move(moved, folder)
    later()
    assert not File.objects.filter(missing=True)


def test_a_renamed_file_takes_its_text_along(folder):
    (folder / "oslo.txt").rename(folder / "north.txt")
    later()
    later()
    assert outcomes() == {"lima.txt": "read", "north.txt": "read", "empty.txt": "skipped"}
    (folder / "north.txt").write_text(f"{ROME}\n")
    later()
    assert texts() == [LIMA, ROME]


def test_a_removed_file_stays_out(folder):
    removal.remove_files(File.objects.filter(name="oslo.txt"))
    (folder / "oslo.txt").write_text(f"{ROME}\n")
    later()
    assert texts() == [LIMA]


def test_intervals_are_read_as_people_type_them():
    typed = ["30s", "30m", " 1.5 Hours", "2 days", "week", "Daily", "1 month", "NEVER"]
    assert list(map(interval, typed)) == [30, 1800, 5400, 172800, 604800, 86400, 2592000, 0]
    for text in ("30", "-1h", "soon", "999999w", ""):
        with pytest.raises(InputError, match="not an interval"):
            interval(text)

"""What goes through the store, whether that is a folder or S3."""

import os

import pytest
from django.core.files.base import ContentFile

from kb.backups import restoring, writing
from kb.models import File, Job
from kb.sources import removal, spool, uploads
from kb.sources.adding import add_path
from kb.store import corpus_store
from learners.errors import InputError
from tests.corpus import do_jobs, outcomes, texts

LIMA, OSLO = "They say that Lima is a city by the sea.", "It is known that Oslo is a city in the north."


def test_a_store_does_not_start_among_other_files(settings, tmp_path):
    (tmp_path / "thesis.parquet").touch()
    settings.NELL_STORE = str(tmp_path)
    with pytest.raises(InputError, match=r"holds other files, such as thesis\.parquet"):
        corpus_store()


@pytest.mark.xdist_group("faults")
def test_a_backup_moves_a_folder_to_s3_where_text_is_read_and_erased(transactional_db, request, tmp_path):
    lima = uploads.add_upload([ContentFile(LIMA.encode(), "lima.txt")]).source
    do_jobs()
    uploads.add_upload([ContentFile(OSLO.encode(), "unread.txt")])
    writing.write(backup := tmp_path / "nell.zip")
    request.getfixturevalue("s3")
    restoring.restore(backup, replace=True)
    do_jobs()
    assert (texts(), corpus_store().files.folder) == ([OSLO, LIMA], None)
    removal.remove_source(lima)
    do_jobs()
    uploads.tidy()
    writing.write(backup)
    (shard,) = corpus_store().shards()
    assert texts() == [OSLO]
    assert {name.partition(".")[0] for name in corpus_store().files.names()} == {"format", shard}


def test_with_redis_files_are_read_from_copies_which_then_go(db, settings, tmp_path):
    settings.REDIS_URL = "redis://127.0.0.1:1/0"  # Nothing here sends a message.
    (tmp_path / "lima.txt").write_text(LIMA)
    (tmp_path / "dangling.txt").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe.txt")
    add_path(tmp_path)
    (tmp_path / "lima.txt").unlink()
    do_jobs()
    assert (texts(), outcomes()) == ([LIMA], {"dangling.txt": "skipped", "lima.txt": "read", "pipe.txt": "skipped"})
    assert "not a regular file" in File.objects.get(name="pipe.txt").reason
    assert corpus_store().files.names(spool.COPIES) == []


def test_a_copy_is_cleared_away_only_if_it_is_old_and_no_job_wants_it(db, monkeypatch):
    wanted, stray = spool.save_copies([]), spool.save_copies([])
    Job.objects.create(kind="read", arguments=wanted)
    spool.clear_stray_copies()
    assert corpus_store().files.exists(stray["copies"])
    monkeypatch.setattr(spool, "LONGEST_WRITE", -10)
    spool.clear_stray_copies()
    assert corpus_store().files.names(spool.COPIES) == [wanted["copies"]]

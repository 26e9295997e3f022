import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4
from zipfile import ZipFile

import psycopg2
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection

from kb import exports, tokens, verdicts
from kb.backups import restoring, writing
from kb.jobs import leases
from kb.models import Document, Job, Shard, State
from kb.sources import removal, uploads
from kb.store import corpus_store
from learners.errors import InputError
from tests import atlas
from tests.cast import PASSWORD, person
from tests.knowledge import iterate, no, statuses
from tests.servers import lack

OSLO = b"It is known that Oslo is a city in the north."


@pytest.fixture
def backup(transactional_db, tmp_path):
    atlas.add_text()
    atlas.furnish()
    verdicts.record([no("Mordor city")], person("trainer"))
    writing.write(path := tmp_path / "nell.zip")
    return path


def everything():
    models = [*apps.get_app_config("kb").get_models(), apps.get_model("auth.User")]
    return {model: list(model.objects.order_by("pk").values_list()) for model in models}, exported()


def exported():
    return sorted(b"".join(exports.export("jsonl", ["all"])).decode().splitlines())


def altered(path, name, change):
    with ZipFile(path) as old, ZipFile(copy := path.with_name("altered.zip"), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return copy


def test_a_restore_brings_back_every_row_and_erases_what_came_later(backup, home):
    before, files = everything(), set(home.glob("corpus/*.parquet"))
    uploads.add_upload([ContentFile(OSLO, "later.txt")])
    atlas.do_jobs()
    iterate({"Oslo city": 0.9})
    with pytest.raises(InputError, match=r"not empty.*--replace"):
        restoring.restore(backup)
    restoring.restore(backup, replace=True)
    assert (everything(), set(home.glob("corpus/*.parquet"))) == (before, files)
    assert person("trainer").check_password(PASSWORD)
    assert verdicts.record([no("Gondor city")])
    assert backup.stat().st_mode & 0o077 == 0


def test_work_under_way_carries_on_in_another_home(backup, settings, tmp_path):
    uploads.add_upload([ContentFile(OSLO, "unread.txt")])
    job = leases.claim(Job.objects.open().get().pk)
    writing.write(backup)
    with pytest.raises(InputError, match="is working"):
        restoring.restore(backup, replace=True)
    leases.finish(job)
    settings.NELL_HOME.rename(tmp_path / "gone")
    (home := tmp_path / "new").mkdir()
    settings.NELL_HOME = home
    restoring.restore(backup, replace=True)
    atlas.do_jobs()
    assert State.get().documents == 2


def test_a_backup_starts_again_if_a_shard_is_rewritten_under_it(backup, monkeypatch):
    copy = writing._copy_store

    def remove():
        removal.remove_documents([atlas.DOCUMENT.key])
        atlas.do_jobs()
        connection.close()

    def interrupted(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor() as pool:
            pool.submit(remove).result(timeout=30)
        copy(*arguments)

    monkeypatch.setattr(writing, "_copy_store", interrupted)
    writing.write(backup)
    restoring.restore(backup, replace=True)
    assert not Document.objects.exists()


def test_a_missing_shard_is_reported_and_the_old_backup_stays(backup):
    old = backup.read_bytes()
    corpus_store().delete(Shard.objects.get().name)
    with pytest.raises(InputError, match="lacks"):
        writing.write(backup)
    assert (backup.read_bytes(), list(backup.parent.iterdir())) == (old, [backup])


def test_a_newer_or_damaged_backup_changes_nothing(backup):
    def manifest(**fields):
        return lambda text: json.dumps(json.loads(text) | fields)

    before = everything()
    for name, change, message in [
        ("manifest.json", manifest(format=2, tables=None), "newer NELL.*format 2"),
        ("manifest.json", manifest(corpus_format=99), "newer NELL.*corpus has format 99"),
        ("manifest.json", manifest(migrations=[["kb", "9999_future"]]), "newer NELL.*9999_future"),
        ("tables/kb_label.jsonl", lambda text: text[:-9], "damaged"),
    ]:
        with pytest.raises(InputError, match=message):
            restoring.restore(altered(backup, name, change), replace=True)
    backup.write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        restoring.restore(backup, replace=True)
    assert everything() == before


@pytest.fixture
def other_database(tmp_path):
    """The address of an empty database of the kind that the tests are not running on."""
    if connection.vendor == "postgresql":
        yield f"sqlite:///{tmp_path}/other.sqlite3"
        return
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        lack("TEST_DATABASE_URL names no PostgreSQL server")
    name = f"test_nell_{uuid4().hex[:12]}"
    with closing(psycopg2.connect(server)) as admin:
        admin.autocommit = True
        admin.cursor().execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        admin.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_a_backup_moves_between_sqlite_and_postgresql(backup, nell, other_database, tmp_path):
    secret, before = tokens.create(person("trainer"), "mirror"), everything()
    nell("backup", backup)
    nell.env |= {"DATABASE_URL": other_database, "NELL_HOME": str(tmp_path / "other")}
    assert "1 document" in nell("restore", backup).stderr
    assert sorted(nell("export", "--format", "jsonl", "--status", "all").stdout.splitlines()) == exported()
    (table := tmp_path / "facts.csv").write_text("Gondor,city\n")
    nell("import", table)
    nell("backup", backup)
    restoring.restore(backup, replace=True)
    assert (statuses()["Gondor city"], tokens.caller(secret).user) == ("approved", person("trainer"))
    assert everything()[0][apps.get_model("kb.Iteration")] == before[0][apps.get_model("kb.Iteration")]

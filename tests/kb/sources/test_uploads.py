import json

import pytest
from django.core.files.base import ContentFile

from kb.models import File, State
from kb.sources import removal, uploads
from kb.store import corpus_store
from tests.atlas import do_jobs

pytestmark = pytest.mark.django_db

TEXT = b"They say that Lima is a city by the sea."


def kept():
    return [corpus_store().files.read(name) for name in corpus_store().files.names("uploads")]


def test_an_upload_stays_in_its_folder_whatever_its_names():
    names = ["../../up.txt", "C:\\Users\\me\\.notes.txt", "é" * 300 + ".txt", "same.txt", "same.txt", ".."]
    added = uploads.add_upload([ContentFile(TEXT, name) for name in names])
    assert len(kept()) == len(added.files) == len(names)
    assert added.source.name == "up.txt and 5 more"


def test_its_files_are_deleted_once_they_are_read():
    uploads.add_upload([ContentFile(TEXT, "a.txt")])
    uploads.tidy()
    assert kept() == [TEXT]
    do_jobs()
    uploads.tidy()
    assert (kept(), State.get().documents) == ([], 1)


def test_where_the_text_field_is_not_plain_someone_can_choose_it():
    rows = [
        {"left": f"{TEXT.decode()} It is number {n}.", "right": f"We know that Oslo is a town in the north, {n} times."}
        for n in range(5)
    ]
    uploads.add_upload([ContentFile("\n".join(map(json.dumps, rows)).encode(), "a.jsonl")])
    do_jobs()
    uploads.tidy()
    assert [field for field, _ in uploads.choices(File.objects.get())] == ["left", "right"]
    uploads.choose_text_field(File.objects.get(), "right")
    do_jobs()
    assert (File.objects.get().outcome, State.get().documents) == ("read", 5)


def test_removing_an_upload_deletes_its_files_at_once():
    removal.remove_source(uploads.add_upload([ContentFile(TEXT, "a.txt")]).source)
    do_jobs()
    assert (kept(), State.get().documents) == ([], 0)

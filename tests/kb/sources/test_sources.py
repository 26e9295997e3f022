import json
import os
from zipfile import ZipFile

import pytest

from kb import evidence
from kb.jobs import leases
from kb.learning import runs
from kb.models import Belief, Document, File, Job, Occurrence, Shard, Source, State
from kb.sources import compaction, indexing, reading, removal
from kb.sources.adding import add_path
from kb.sources.options import Options
from kb.store import corpus_store
from learners.corpus.document import Span
from learners.outcome import Evidence
from tests.corpus import do_jobs, texts
from tests.knowledge import claim, iterate, load

pytestmark = pytest.mark.django_db

LIMA, OSLO = "They say that Lima is a city by the sea.", "It is known that Oslo is a city in the north."


def add(path, **options):
    added = add_path(path, Options(**options))
    do_jobs()
    return added


def write(path, *documents):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in documents))
    return path


def test_each_file_gets_an_outcome_and_each_text_is_stored_once(tmp_path):
    write(tmp_path / "a.jsonl", LIMA, OSLO)
    write(tmp_path / "more" / "b.jsonl", LIMA)
    write(tmp_path / ".git" / "c.jsonl", "This is hidden from view.")
    (tmp_path / "empty.txt").touch()
    (tmp_path / "gone.txt").symlink_to("nowhere")
    (tmp_path / "more" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    add(tmp_path)
    skipped = dict.fromkeys(["empty.txt", "gone.txt", "pipe"], "skipped")
    assert (
        dict(File.objects.values_list("name", "outcome")) == {"a.jsonl": "read", "more/b.jsonl": "duplicate"} | skipped
    )
    assert not File.objects.filter(outcome="skipped", reason="")
    assert texts() == [OSLO, LIMA]
    assert Occurrence.objects.count() == 3


def test_a_document_without_a_title_is_shown_under_its_files_name(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "peru.txt").write_text(LIMA)
    with ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.writestr("north/norway.txt", OSLO)
    add(tmp_path)
    shown = evidence.read_documents(Document.objects.values_list("key", flat=True))
    assert {each.text: each.title for each in shown.values()} == {LIMA: "peru.txt", OSLO: "old.zip, north/norway.txt"}
    assert {each.title for each in corpus_store().read(Shard.objects.get().name, shown).values()} == {""}


def test_adding_the_same_files_again_changes_nothing(tmp_path):
    add(write(tmp_path / "a.jsonl", LIMA))
    sequence = State.get().sequence
    assert add(tmp_path / "a.jsonl").unchanged == 1
    add(tmp_path)
    assert State.get().sequence == sequence


def test_a_large_file_becomes_several_shards_and_reading_it_twice_does_no_harm(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "SHARD_DOCUMENTS", 2)
    add(write(tmp_path / "a.jsonl", *(f"{LIMA} It has {n} parks." for n in range(5))))
    File.objects.update(outcome="pending", documents=None)
    Job.objects.filter(kind="read").update(status="pending")
    do_jobs()
    assert (Shard.objects.count(), len(texts()), Occurrence.objects.count()) == (3, 5, 5)
    assert File.objects.get().outcome == "read"


def test_a_changed_file_replaces_its_old_text(tmp_path):
    add(write(tmp_path / "a.jsonl", LIMA))
    add(write(tmp_path / "a.jsonl", OSLO))
    assert texts() == [OSLO]
    assert File.objects.count() == Shard.objects.count() == 1


def test_removing_a_source_erases_the_text_that_only_it_had(tmp_path, home):
    source = add(write(tmp_path / "a.jsonl", LIMA, OSLO)).source
    add(write(tmp_path / "b.jsonl", OSLO))
    old = Shard.objects.get().name
    assert removal.remove_source(source) == 1
    assert texts() == [OSLO]
    do_jobs()
    assert texts() == [OSLO]
    assert not list(home.rglob(f"{old}*"))


def test_small_shards_are_merged(tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "MOST_SMALL_SHARDS", 2)
    for n in range(3):
        add(write(tmp_path / f"{n}.jsonl", f"{LIMA} It has {n} parks."))
    assert (Shard.objects.count(), len(texts())) == (1, 3)


def test_evidence_is_quoted_with_its_names_marked_until_its_document_is_removed(tmp_path):
    add(write(tmp_path / "a.jsonl", LIMA))
    key = Document.objects.get().key
    load()
    iterate({"Lima city": 0.9}, evidence=(Evidence(key, Span(5, 28), Span(14, 18), None, "patterns"),))
    belief = Belief.objects.current().of(claim("Lima city")).get()
    assert evidence.quotes([belief])[0][0].pieces == [("say that ", ""), ("Lima", "subject"), (" is a city", "")]
    removal.remove_documents([key])
    assert evidence.quotes([belief]) == [[]]


def test_a_version_that_cannot_be_read_keeps_the_old_text_but_an_emptied_one_does_not(tmp_path):
    path = write(tmp_path / "a.jsonl", LIMA)
    add(path)
    path.write_bytes(b"\x1f\x8b damaged")
    add(path)
    assert (texts(), File.objects.latest("pk").outcome) == ([LIMA], "skipped")
    add(write(path))
    assert (texts(), File.objects.count()) == ([], 1)


def test_the_newer_version_wins_even_if_the_older_is_indexed_last(tmp_path):
    path = write(tmp_path / "a.jsonl", LIMA)
    add_path(path)
    job = leases.claim(Job.objects.get().pk)
    reading.read(job, print)
    leases.finish(job)
    Job.objects.filter(kind="index").update(status="cancelled")
    add(write(path, OSLO))
    Job.objects.filter(status="cancelled").update(status="pending")
    do_jobs()
    assert texts() == [OSLO]


def test_chosen_fields_are_remembered(tmp_path):
    (tmp_path / "a.csv").write_text(f"head,left,right\nCapitals,{LIMA},{OSLO}\n")
    add(tmp_path, fields={"text": "right", "title": "head"})
    assert add(tmp_path).unchanged == 1
    (tmp_path / "b.csv").write_text(f"head,left,right\nPorts,{OSLO},{LIMA}\n")
    add(tmp_path)
    assert (texts(), sorted(Document.objects.values_list("title", flat=True))) == ([OSLO, LIMA], ["Capitals", "Ports"])


def test_a_removed_document_stays_out_when_its_file_changes(tmp_path):
    add(write(tmp_path / "a.jsonl", LIMA))
    key = Document.objects.get().key
    add(write(tmp_path / "a.jsonl", LIMA, OSLO))
    removal.remove_documents([key])
    add(write(tmp_path / "a.jsonl", OSLO, LIMA, f"{OSLO} It is cold."))
    assert texts() == [OSLO, f"{OSLO} It is cold."]
    assert removal.REMOVED in File.objects.get().reason


def test_adding_a_removed_documents_own_file_brings_it_back(tmp_path):
    add(write(tmp_path / "a.jsonl", LIMA))
    removal.remove_documents([Document.objects.get().key])
    do_jobs()
    add(tmp_path / "a.jsonl")
    assert texts() == [LIMA]


@pytest.mark.parametrize(("paused", "left"), [(False, ["vectors"]), (True, [])])
def test_removal_deletes_the_learners_names_unless_an_iteration_will_rewrite_them(tmp_path, home, paused, left):
    add(write(tmp_path / "a.jsonl", LIMA))
    load()
    iterate({"Lima city": 0.9})
    State.objects.update(paused=paused)
    for name in ("directory/names.parquet", "vectors/names.parquet", "stray.documents.parquet", "a.parquet.1.tmp"):
        write(home / "corpus" / name, "Lima")
    removal.remove_source(Source.objects.get())
    do_jobs()
    assert [path.parent.name for path in home.glob("corpus/**/*.*")] == left
    runs.start_if_due()
    assert bool(runs.open_run()) != paused

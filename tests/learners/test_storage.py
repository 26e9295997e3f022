import polars as pl
import pytest

from learners.errors import InputError, UnreachableError
from learners.storage import Storage
from tests.servers import free_ports

pytestmark = pytest.mark.xdist_group("faults")


@pytest.fixture(params=["folder", "s3"])
def files(request, tmp_path):
    return Storage(tmp_path / "a [folder]*" if request.param == "folder" else request.getfixturevalue("s3"))


def test_blobs_are_written_listed_read_and_deleted(files):
    for name in ("top", "in/a", "in/deep/b", "inner/c"):
        files.write(name, name.encode())
    assert (files.names("in"), files.names("in/"), files.names("out")) == (["in/a", "in/deep/b"],) * 2 + ([],)
    with files.fetched("in/a") as path:
        assert path.read_bytes() == files.read("in/a") == b"in/a"
    files.delete(["in/a", "never"])
    assert files.names() == ["in/deep/b", "inner/c", "top"]
    assert [files.exists(name) for name in ("top", "in/a", "in")] == [True, False, False]


def test_a_write_that_is_cut_short_leaves_what_was_there(files):
    files.write("a", b"old")
    with pytest.raises(KeyboardInterrupt), files.replacing("a") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (files.names(), files.read("a")) == (["a"], b"old")


def test_a_table_is_read_whole_or_in_part_and_always_as_last_written(files):
    for size in (1000, 300):
        files.write_table("t.parquet", table := pl.DataFrame({"n": range(size)}), row_group_size=100)
        assert files.read_table("t.parquet").equals(table)
        assert files.scan_table("t.parquet").filter(pl.col("n") >= size - 1).collect().item() == size - 1


def test_what_is_missing_is_not_found(files):
    for read in (files.read, files.read_table, lambda name: files.scan_table(name).collect()):
        with pytest.raises(FileNotFoundError):
            read("gone.parquet")


@pytest.fixture
def new_client():
    """fsspec keeps one client for each set of options, whatever becomes of the environment."""
    from s3fs import S3FileSystem

    S3FileSystem.clear_instance_cache()
    yield
    S3FileSystem.clear_instance_cache()


def test_a_wrong_key_is_not_taken_for_an_empty_store(s3, new_client, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(PermissionError, match="refused the credentials"):
        Storage(s3).exists("format")


def test_nor_is_a_server_that_is_away(s3, new_client, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_ports(1)[0]}")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    with pytest.raises(UnreachableError, match="cannot be reached"):
        Storage(s3).exists("format")


def test_other_kinds_of_address_are_refused():
    with pytest.raises(InputError, match="neither"):
        Storage("gs://bucket")

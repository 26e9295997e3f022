"""Where text waits in the store on its way into a shard. It goes once it has been read, or its source is removed.

uploads/ID/N     a file that came over the network
downloads/FILE   a server's answer
copies/TIME-ID   a ZIP of one `read` job's files from disk, for workers on other hosts
parcels/NAME     the documents of one `index` job
"""

import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit
from uuid import uuid4
from zipfile import ZipFile

import msgspec

from kb.models import Job
from kb.store import corpus_store

UPLOADS = "uploads/"
"""An upload's location and its files' paths are their names in the store."""
DOWNLOADS, COPIES, PARCELS = "downloads/", "copies/", "parcels/"
UNLEASED = (UPLOADS, COPIES)
"""These are written outside any job."""
LONGEST_WRITE = 6 * 3600
"""Seconds after which a copy or an upload that no row lists is taken to be left by a process that was killed."""


class Download(NamedTuple):
    url: str
    content_type: str
    body: bytes


def save_download(file: int, download: Download) -> None:
    corpus_store().files.write(f"{DOWNLOADS}{file}", msgspec.msgpack.encode(download))


def load_download(file: int) -> Download:
    return msgspec.msgpack.decode(corpus_store().files.read(f"{DOWNLOADS}{file}"), type=Download)


def delete_downloads(files: Collection[int]) -> None:
    if files:
        store = corpus_store().files
        store.delete({f"{DOWNLOADS}{file}" for file in files}.intersection(store.names(DOWNLOADS)))


def on_disk(url: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(url).path)))


def save_copies(urls: Collection[str]) -> dict[str, Any]:
    """Returns the arguments by which a job finds the files, or why one could not be opened."""
    name, unopened = f"{COPIES}{time.time():.0f}-{uuid4().hex}", {}
    with corpus_store().files.replacing(name) as draft, ZipFile(draft, "w") as archive:
        for url in urls:
            try:
                if reason := irregularity(path := on_disk(url)):
                    unopened[url] = reason
                    continue
                original = path.open("rb")
            except OSError as error:
                unopened[url] = f"It cannot be opened: {error.strerror}."
                continue
            with original, archive.open(url, "w", force_zip64=True) as entry:
                shutil.copyfileobj(original, entry)
    return {"copies": name, "unopened": unopened}


def delete_copies(arguments: dict[str, Any]) -> None:
    if "copies" in arguments:
        corpus_store().files.delete([arguments["copies"]])


def irregularity(path: Path) -> str:
    """Why a path is not worth opening, if it is not."""
    try:
        if path.is_file():
            return ""
        path.stat()
    except OSError as error:
        return f"It cannot be opened: {error.strerror}."
    return "It is not a regular file, or a folder that can be opened."


@contextmanager
def opened_copies(name: str) -> Iterator[ZipFile]:
    with corpus_store().files.fetched(name) as path, ZipFile(path) as archive:
        yield archive


@contextmanager
def unpacked(copies: ZipFile, url: str) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        with copies.open(url) as entry, (path := Path(scratch, "copy")).open("wb") as file:
            shutil.copyfileobj(entry, file)
        yield path


def clear_stray_copies() -> None:
    store = corpus_store().files
    old = {name for name in store.names(COPIES) if int(name.removeprefix(COPIES)[:10]) < time.time() - LONGEST_WRITE}
    if old:
        store.delete(old.difference(Job.objects.open().filter(kind="read").values_list("arguments__copies", flat=True)))

"""Where text waits on its way into a shard. Whatever is here goes once it has been read, or its source is removed."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
from django.conf import settings


class Download(NamedTuple):
    url: str
    content_type: str
    body: bytes


def uploads() -> Path:
    return Path(settings.NELL_HOME, "corpus", "uploads")


def download_path(file: int) -> Path:
    return Path(settings.NELL_HOME, "corpus", "downloads", str(file))


def save_download(file: int, download: Download) -> None:
    download_path(file).parent.mkdir(parents=True, exist_ok=True)
    download_path(file).write_bytes(msgspec.msgpack.encode(download))


def load_download(file: int) -> Download:
    return msgspec.msgpack.decode(download_path(file).read_bytes(), type=Download)


def delete_downloads(files: Iterable[int]) -> None:
    for file in files:
        download_path(file).unlink(missing_ok=True)

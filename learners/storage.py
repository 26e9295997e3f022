"""Named blobs and tables, in a folder or under an `s3://bucket/prefix`: the only files that workers share.

A name is a relative path with forward slashes. Whoever reads one sees all of some write, or FileNotFoundError.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO
from uuid import uuid4

from fsspec.core import url_to_fs

from learners.errors import InputError

if TYPE_CHECKING:
    import polars as pl

DRAFT = ".tmp"
"""How the name of a folder's half-written file ends. A process that is killed leaves it behind."""


class Storage:
    def __init__(self, location: str | Path) -> None:
        self.location = str(location)
        self.folder = None if self.location.startswith("s3://") else Path(location).absolute()
        try:
            self._system, root = url_to_fs(self.location if self.folder is None else "file://", **_OPTIONS)
        except ImportError as error:
            raise InputError("A store on S3 needs the `s3` extra: in NELL's folder, `pip install '.[s3]'`.") from error
        self._root = self.folder.as_posix() if self.folder else root

    def exists(self, name: str) -> bool:
        return bool(self._system.isfile(self._path(name)))

    def names(self, under: str = "") -> list[str]:
        """All the names, or those in one folder and below, in order."""
        return sorted(path.removeprefix(f"{self._root}/") for path in self._system.find(self._path(under)))

    def delete(self, names: Iterable[str]) -> None:
        """Those that are gone already are no error."""
        for name in names:
            with suppress(FileNotFoundError):
                self._system.rm_file(self._path(name))

    def read(self, name: str) -> bytes:
        return bytes(self._system.cat_file(self._path(name)))

    def write(self, name: str, content: bytes) -> None:
        with self.replacing(name) as file:
            file.write(content)

    def read_table(self, name: str) -> "pl.DataFrame":
        import polars as pl  # Most commands never need it.

        return pl.read_parquet(self.folder / name if self.folder else self.read(name), glob=False)

    def scan_table(self, name: str) -> "pl.LazyFrame":
        """For a few rows or columns: a query fetches only the row groups that it needs."""
        import polars as pl

        # A signed address spares polars' own client a second set of credentials.
        return pl.scan_parquet(self.folder / name if self.folder else self._system.sign(self._path(name)), glob=False)

    def write_table(self, name: str, table: "pl.DataFrame", **parquet_options: Any) -> None:
        with self.replacing(name) as file:
            table.write_parquet(file, **parquet_options)

    @contextmanager
    def fetched(self, name: str) -> Iterator[Path]:
        """A path on this machine with the content, for whatever is too large for memory or must be a file."""
        if self.folder:
            yield self.folder / name
            return
        with TemporaryDirectory() as scratch:
            self._system.get_file(self._path(name), path := Path(scratch, "fetched"))
            yield path

    @contextmanager
    def replacing(self, name: str) -> Iterator[BinaryIO]:
        """A file to write to, which takes the name only once it is whole and would outlast a power cut."""
        if not self.folder:
            with TemporaryDirectory() as scratch:
                with (draft := Path(scratch, "draft")).open("wb") as file:
                    yield file
                self._system.put_file(str(draft), self._path(name))
            return
        target = self.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f"{target.name}.{uuid4().hex}{DRAFT}")
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}".rstrip("/")


_OPTIONS = {"use_listings_cache": False, "config_kwargs": {"signature_version": "s3v4"}}

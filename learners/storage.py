"""Named blobs and tables, in a folder or under an `s3://bucket/prefix`: the only files that workers share.

A name is a relative path with forward slashes. Whoever reads one sees all of some write, or FileNotFoundError.
"""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO
from uuid import uuid4

import fsspec

from learners.errors import InputError, UnreachableError

if TYPE_CHECKING:
    import polars as pl

DRAFT = ".tmp"
"""How the name of a folder's half-written file ends. A process that is killed leaves it behind."""
SIGNED_SECONDS = 3600
"""How long a scan of a table on S3 can still be collected."""
_S3_OPTIONS = {"use_listings_cache": False, "config_kwargs": {"signature_version": "s3v4"}}


class Storage:
    def __init__(self, location: str | Path) -> None:
        self.location = str(location)
        if "://" in self.location and not self.location.startswith("s3://"):
            raise InputError(f"A store is a folder or an s3://bucket/prefix, and {location} is neither.")
        self.folder = None if "://" in self.location else Path(location).absolute()
        if self.folder:
            self._system, self._root = fsspec.filesystem("file"), self.folder.as_posix()
            return
        try:
            self._system, self._root = fsspec.url_to_fs(self.location, **_S3_OPTIONS)
        except ImportError as error:
            raise InputError("A store on S3 needs the `s3` extra: in NELL's folder, `pip install '.[s3]'`.") from error

    def exists(self, name: str) -> bool:
        try:
            return bool(self._ask(self._system.info, name)["type"] == "file")
        except FileNotFoundError:
            return False

    def names(self, under: str = "") -> list[str]:
        """All the names, or those in one folder and below, in order."""
        return sorted(path.removeprefix(f"{self._root}/") for path in self._ask(self._system.find, under))

    def delete(self, names: Iterable[str]) -> None:
        """Those that are gone already are no error."""
        for name in names:
            with suppress(FileNotFoundError):
                self._ask(self._system.rm_file, name)

    def read(self, name: str) -> bytes:
        return bytes(self._ask(self._system.cat_file, name))

    def write(self, name: str, content: bytes) -> None:
        with self.replacing(name) as file:
            file.write(content)

    def read_table(self, name: str) -> "pl.DataFrame":
        import polars as pl  # Most commands never need it.

        return pl.read_parquet(self.folder / name if self.folder else self.read(name), glob=False)

    def scan_table(self, name: str) -> "pl.LazyFrame":
        """For a few rows or columns: a query fetches only the row groups that it needs."""
        import polars as pl

        if self.folder:
            return pl.scan_parquet(self.folder / name, glob=False)
        # A signed address spares polars' own client a second set of credentials.
        return pl.scan_parquet(self._ask(partial(self._system.sign, expiration=SIGNED_SECONDS), name), glob=False)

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
            path = Path(scratch, "fetched")
            self._ask(lambda remote: self._system.get_file(remote, str(path)), name)
            yield path

    @contextmanager
    def replacing(self, name: str) -> Iterator[BinaryIO]:
        """A file to write to, which takes the name only once it is whole and would outlast a power cut."""
        if not self.folder:
            with TemporaryDirectory() as scratch:
                with (draft := Path(scratch, "draft")).open("wb") as file:
                    yield file
                self._ask(partial(self._system.put_file, str(draft)), name)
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

    def _ask(self, request: Callable[[str], Any], name: str) -> Any:
        """Whatever S3's client raises, callers get an OSError that names the place."""
        path = f"{self._root}/{name}".rstrip("/")
        if self.folder:
            return request(path)
        try:
            return request(path)
        except FileNotFoundError as error:
            raise FileNotFoundError(errno.ENOENT, "No such object or bucket", f"s3://{path}") from error
        except PermissionError as error:
            raise PermissionError(errno.EACCES, f"S3 refused the credentials ({error})", f"s3://{path}") from error
        except Exception as error:
            raise UnreachableError(f"The store {self.location} cannot be reached: {error}") from error

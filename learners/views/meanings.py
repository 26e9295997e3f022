"""What a pretrained model makes of each name, by itself.

The quantised model's output depends a little on the batch that a name shares. So the names that lack a vector are cut,
in order, into slices of one size, whichever workers then embed them; and a name keeps the vector that it first got.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, appended, blocks, find, unit_rows
from learners.cores import across_cores
from learners.corpus import kept
from learners.corpus.index import Index
from learners.corpus.store import Store
from learners.packing import pack, unpack
from learners.sharing import Crew

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
FOLDER = "vectors"
DIMENSIONS = 384
KEPT = 192
SLICE = 8192  # names; about two seconds' work
MOST_FILES = 64  # more are merged into one
BATCH = 256
LONGEST = 12  # word pieces
_SCALE = 400  # no component of a unit vector of this size passes 127 / 400
_VECTORS, _ORDER = ".arrays", ".order"


class ModelUnavailable(Exception):
    """The model is neither on this machine nor to be downloaded."""


class _Slice(NamedTuple):
    texts: pl.Series
    vectors: Array


class _Reduced(NamedTuple):
    """Vectors along the directions in which their names differ most."""

    vectors: Array
    middle: Array
    directions: Array


def name_vectors(index: Index) -> Array:
    """Each concept's. Those that recent text adds lie along the directions of the earlier ones."""
    asked = index.concepts.name.str.to_lowercase()
    return _reduced(index, asked, embed(index.store, asked))


def kept_name_vectors(index: Index) -> Array:
    """The same, for a worker that only helps, and so must leave the store's slices as they are."""
    asked, slices = index.concepts.name.str.to_lowercase(), _kept(index.store)
    if _lacking(asked, [each.texts for each in slices]):
        raise FileNotFoundError(FOLDER)
    return _reduced(index, asked, slices)


def _reduced(index: Index, asked: pl.Series, slices: list[_Slice]) -> Array:
    earlier, recent = asked[: index.founded], asked[index.founded :]
    fitted = kept.beside(index, "names", _Reduced, lambda: _fit(gathered(earlier, slices)))
    if not len(recent):
        return fitted.vectors
    return appended(fitted.vectors, _along(gathered(recent, slices), fitted.middle, fitted.directions))


def _fit(vectors: Array) -> _Reduced:
    sample = vectors[:: 1 + len(vectors) // 50_000] / np.float32(_SCALE)
    middle = sample.sum(axis=0) / max(len(sample), 1)
    sample -= middle
    directions = np.ascontiguousarray(np.linalg.eigh(sample.T @ sample)[1][:, -KEPT:])
    return _Reduced(_along(vectors, middle, directions), middle, directions)


def _along(vectors: Array, middle: Array, directions: Array) -> Array:
    reduced = np.empty((len(vectors), KEPT), np.float32)
    for rows in blocks(len(vectors), 1000):
        reduced[rows] = (vectors[rows] / np.float32(_SCALE) - middle) @ directions
    return reduced


def embed(store: Store, asked: pl.Series) -> list[_Slice]:
    """Of names in lower case. The store keeps these and no others, so a removed document leaves no name behind."""
    slices = _kept(store)
    if lacking := _lacking(asked, [each.texts for each in slices]):
        _model()
        slices += across_cores(partial(_make, store), lacking)
    names = asked.unique(maintain_order=True)
    if sum(len(each.texts) for each in slices) > len(names) or len(slices) > MOST_FILES:
        slices = [_Slice(names, gathered(names, slices))]
        merged = _keep(store, slices[0])
        store.files.delete(name for name in store.files.names(FOLDER) if name != merged)
    store.files.delete(_files(store, _ORDER))
    return slices


def gathered(asked: pl.Series, slices: list[_Slice]) -> Array:
    hashes, vectors = asked.hash().to_numpy(), np.empty((len(asked), DIMENSIONS), np.int8)
    for known, part in slices:
        row = find(known.hash().to_numpy(), hashes)
        found = np.flatnonzero(row >= 0)
        for block in blocks(len(found), SLICE):  # A copy of all at once would be fresh memory, which is slow.
            vectors[found[block]] = part[row[found[block]]]
    return vectors


class Orders:
    """Slices that `embed` would have to make, put in the store for any process to `fill` before it comes to that."""

    def __init__(self, store: Store, crew: Crew) -> None:
        self._store, self._crew = store, crew
        self._offered: set[str] = set()

    def place(self, texts: pl.Series) -> None:
        """Only whole slices are ordered, and orders stand until filled, so an interruption changes no slice."""
        files, standing = self._store.files, {}
        for name in _files(self._store, _ORDER):
            with suppress(FileNotFoundError):  # It has just been filled.
                standing[name] = files.read_table(name)["text"]
        known = [*standing.values(), *(each.texts for each in _kept(self._store))]
        new = {_name(each) + _ORDER: each for each in _lacking(texts.str.to_lowercase(), known) if len(each) == SLICE}
        if names := [name for name in standing | new if name not in self._offered]:
            _model()
            for name, each in new.items():
                files.write_table(name, each.to_frame("text"))
            self._offered.update(names)
            for name in names:
                self._crew.offer(name)

    def finish(self, report: Callable[[str], None]) -> None:
        for order in self._crew.take_back():
            report(f"Embedding names, {1 - (self._crew.unclaimed() + 1) / len(self._offered):.0%}")
            fill(self._store, order)


def fill(store: Store, order: str) -> None:
    """What cannot be done here is left for `embed`, which says why."""
    with suppress(FileNotFoundError, ModelUnavailable):
        _make(store, store.files.read_table(order)["text"])
        store.files.delete([order])


def _files(store: Store, ending: str) -> list[str]:
    return [name for name in store.files.names(FOLDER) if name.endswith(ending)]


def _kept(store: Store) -> list[_Slice]:
    slices = []
    for name in _files(store, _VECTORS):
        with suppress(FileNotFoundError), store.files.fetched(name) as path:
            slices.append(unpack(path, _Slice))
    return slices


def _lacking(asked: pl.Series, known: list[pl.Series]) -> list[pl.Series]:
    new = asked.filter(~asked.is_in(pl.concat([asked.clear(), *known]).implode())).unique().sort()
    return [new[start : start + SLICE] for start in range(0, len(new), SLICE)]


def _name(texts: pl.Series) -> str:
    return f"{FOLDER}/{blake2b(texts.str.join(chr(0)).item().encode(), digest_size=10).hexdigest()}"


def _make(store: Store, texts: pl.Series) -> _Slice:
    _keep(store, made := _Slice(texts, _run(texts.to_list())))
    return made


def _keep(store: Store, made: _Slice) -> str:
    with store.files.replacing(name := _name(made.texts) + _VECTORS) as file:
        pack(made, file)
    return name


def _run(texts: list[str]) -> Array:
    tokenizer, session = _model()
    pieces = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    lengths = np.array([len(ids) for ids in pieces])
    groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    batches = [batch for alike in groups for batch in np.array_split(alike, -(-len(alike) // BATCH))]

    def run(batch: Array) -> Array:
        ids = np.array([pieces[at] for at in batch], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.clip(np.round(unit_rows(session.run(None, feed)[0].mean(axis=1)) * _SCALE), -127, 127).astype(np.int8)

    return np.concatenate([run(batch) for batch in batches])[np.argsort(np.concatenate(batches))]


@cache
def _model() -> tuple["Tokenizer", "InferenceSession"]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(_fetch("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    return tokenizer, onnxruntime.InferenceSession(_fetch("onnx/model_quantized.onnx"), options)


def _fetch(file: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(MODEL, file), str):
        return cached
    try:
        return hf_hub_download(MODEL, file)
    except Exception as error:
        raise ModelUnavailable(
            f"The embedding model {MODEL} could not be downloaded ({type(error).__name__})"
        ) from error

"""What a pretrained model makes of each name, by itself.

The quantised model's output depends a little on the batch that a name shares. So batches are made from the names
alone, in order, never from shards or workers; and a name keeps the vector that it first got, in the store.
"""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from learners.arrays import Array, unit_rows
from learners.cores import across_cores
from learners.corpus.index import Index
from learners.corpus.store import Store

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
FILE = "vectors/names.parquet"
DIMENSIONS = 384
KEPT = 192
BATCH = 256
LONGEST = 12  # word pieces
_SCALE = 400  # no component of a unit vector of this size passes 127 / 400


class ModelUnavailable(Exception):
    """The model is neither on this machine nor to be downloaded."""


def name_vectors(index: Index) -> Array:
    """Each concept's vector, along the directions in which this corpus's names differ most."""
    vectors = embed(index.store, index.concepts.name)
    sample = vectors[:: 1 + len(vectors) // 50_000] / np.float32(_SCALE)
    middle = sample.sum(axis=0) / max(len(sample), 1)
    directions = np.linalg.eigh((sample - middle).T @ (sample - middle))[1][:, -KEPT:]
    blocks = np.array_split(vectors, 1 + len(vectors) // 20_000)
    return np.concatenate([(block / np.float32(_SCALE) - middle) @ directions for block in blocks])


def embed(store: Store, texts: pl.Series) -> Array:
    """The store keeps the vectors of these texts and no others, so a removed document leaves no name behind."""
    asked = texts.str.to_lowercase().to_frame("text")
    schema = pl.Schema({"text": pl.String(), "vector": pl.Array(pl.Int8, DIMENSIONS)})
    kept = store.files.read_table(FILE) if store.files.exists(FILE) else schema.to_frame()
    known, new = kept.join(asked, on="text", how="semi"), asked.unique().join(kept, on="text", how="anti").sort("text")
    if len(new):
        known = pl.concat([known, new.with_columns(vector=_run(new["text"].to_list()))])
    if len(new) or len(known) != len(kept):
        store.files.write_table(FILE, known, compression="uncompressed")
    vectors = asked.join(known, on="text", how="left", maintain_order="left")["vector"]
    return vectors.to_numpy()


def _run(texts: list[str]) -> Array:
    tokenizer, session = _model()
    pieces = [
        encoding.ids
        for at in range(0, len(texts), 10_000)
        for encoding in tokenizer.encode_batch_fast(texts[at : at + 10_000])
    ]
    lengths = np.array([len(ids) for ids in pieces])
    groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    batches = [batch for alike in groups for batch in np.array_split(alike, -(-len(alike) // BATCH))]

    def run(batch: Array) -> Array:
        ids = np.array([pieces[at] for at in batch], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.clip(np.round(unit_rows(session.run(None, feed)[0].mean(axis=1)) * _SCALE), -127, 127).astype(np.int8)

    return np.concatenate(across_cores(run, batches))[np.argsort(np.concatenate(batches))]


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

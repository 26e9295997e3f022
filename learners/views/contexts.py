"""The words beside each concept's mentions, as patterns such as "mayor of _"."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from learners.arrays import Array, Matrix, distinct, find, tally
from learners.corpus.index import Index
from learners.corpus.keys import STEP
from learners.corpus.lexicon import Tag
from learners.corpus.stream import Stream

SHAPES = ((1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3), (1, 1))  # words to the left and to the right
FEWEST_CONCEPTS = 3  # a pattern seen with fewer cannot carry anything from one concept to another


@dataclass(frozen=True)
class Contexts:
    counts: Matrix
    """Concepts by patterns."""
    pattern: Array
    """For each shape and each mention of the index's sample, its pattern or -1."""
    shape: Array
    left: Array
    right: Array
    """For each pattern: its shape, and where the blank starts and ends in one example."""

    def text(self, stream: Stream, pattern: int) -> str:
        before, after = SHAPES[self.shape[pattern]]
        left, right = self.left[pattern], self.right[pattern]
        words = [*_shown(stream, range(left - before, left)), "_", *_shown(stream, range(right, right + after))]
        return " ".join(words).strip()

    def find(self, stream: Stream, verdicts: Mapping[str, bool]) -> dict[int, bool]:
        """The verdicts that are on patterns of this view, by pattern."""
        found: dict[int, bool] = {}
        for text, verdict in verdicts.items():
            before, blank, after = (part.split() for part in text.partition("_"))
            if blank and (len(before), len(after)) in SHAPES:
                likely = np.flatnonzero(self.shape == SHAPES.index((len(before), len(after))))
                nearest, at = (before[-1], self.left[likely] - 1) if before else (after[0], self.right[likely])
                likely = likely[stream.says(nearest, at) | stream.is_(at, Tag.START, Tag.NUMBER)]
                found |= {pattern: verdict for pattern in likely.tolist() if self.text(stream, pattern) == text}
        return found


def _shown(stream: Stream, tokens: range) -> list[str]:
    marks = {Tag.START: "¶", Tag.NUMBER: "#"}
    return [marks.get(stream.tag[at]) or stream.vocabulary.words[int(stream.word[at])] for at in tokens]


def contexts(index: Index) -> Contexts:
    stream, chunks = index.stream, index.chunks
    mentions = index.mentions.take(index.sample)
    # A phrase's head stands where the whole phrase does: "severe hypertension" is a context for "hypertension".
    whole = (mentions.chunk >= 0) & (np.append(chunks.end, 0)[mentions.chunk] == mentions.end)
    left = np.where(whole, np.minimum(np.append(chunks.start, 0)[mentions.chunk], mentions.start), mentions.start)
    right = mentions.end
    usable = ~stream.says("its his her", mentions.start)
    hashes = stream.lemmas.hashes[stream.lemmas.folded]
    hashes[stream.vocabulary["tag"] == Tag.NUMBER] = 1

    blocks, found, total = [], [], 0
    for number, (before, after) in enumerate(SHAPES):
        key, fits = np.zeros(len(left), np.uint64), usable.copy()
        for at, inner in [(left - step, step < before) for step in range(1, before + 1)] + [
            (right + step, step < after - 1) for step in range(after)
        ]:
            key = (key + hashes[stream.word[at]]) * STEP
            if inner:
                fits &= ~stream.is_(at, Tag.START, Tag.STOP)
        key >>= np.uint64(24)
        holders = distinct((key << np.uint64(24) | mentions.concept.astype(np.uint64))[fits]) >> np.uint64(24)
        shared = distinct(
            holders[FEWEST_CONCEPTS - 1 :][holders[FEWEST_CONCEPTS - 1 :] == holders[: 1 - FEWEST_CONCEPTS]]
        )
        pattern = np.where(fits, find(shared, key), -1)
        example = np.zeros(len(shared), int)
        example[pattern[pattern >= 0]] = np.flatnonzero(pattern >= 0)
        blocks.append(np.where(pattern >= 0, pattern + total, -1).astype(np.int32))
        found.append((np.full(len(shared), number), left[example], right[example]))
        total += len(shared)
    patterns = np.stack(blocks)
    seen = patterns >= 0
    counts = tally(np.broadcast_to(mentions.concept, patterns.shape)[seen], patterns[seen], (len(index), total))
    return Contexts(counts, patterns, *(np.concatenate(column) for column in zip(*found, strict=True)))

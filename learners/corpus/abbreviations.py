"""Abbreviations that the text defines in brackets, as in "acute renal failure (ARF)", after Schwartz and Hearst."""

from typing import NamedTuple

import numpy as np

from learners.arrays import any_within, distinct, find, ranges
from learners.corpus.keys import LONGEST_NAME
from learners.corpus.lexicon import CONTENT, Tag
from learners.corpus.parse import Mark
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream


class Abbreviations(NamedTuple):
    short: Spans
    long: Spans


def find_abbreviations(stream: Stream) -> Abbreviations:
    shaped = stream.vocabulary.matching(r"^(\p{Lu}.*\p{Lu}|\p{Ll}+-?\p{Lu}|\d.*\p{Lu}.*\p{Lu}).{0,3}$")
    shaped = shaped & stream.vocabulary.matching("^.{2,10}$")
    at = np.flatnonzero(stream.tag == Tag.OPEN) + 1
    at = at[shaped[stream.word[at]] & (stream.is_(at + 1, Tag.CLOSE, Tag.COMMA) | stream.says(";", at + 1))]

    # Asides have moved to the sentence's end, so the word before the bracket is found by its offset.
    sentences = distinct(stream.sentence[at])
    main = ranges(stream.opens[sentences] + 1, stream.opens[sentences + 1] - stream.opens[sentences] - 1)[0]
    main = main[~stream.has(Mark.ASIDE, main)]
    ends = (stream.sentence[main].astype(np.int64) << 32) + stream.start[main] + stream.width[main]
    before = find(ends, (stream.sentence[at].astype(np.int64) << 32) + stream.start[at - 1] - 1)
    at, end = at[before >= 0], main[before[before >= 0]] + 1

    lower = stream.vocabulary.described["lower"].to_list()
    sizes = np.zeros(len(at), int)
    for number, (short, stop) in enumerate(zip(at, end, strict=True)):
        letters = [letter for letter in lower[stream.word[short]] if letter.isalnum()]
        reach = min(len(letters) + 3, 2 * len(letters), LONGEST_NAME)
        first = max(stop - reach, stream.opens[stream.sentence[short]] + 1)
        sizes[number] = _words_abbreviated(letters, [lower[word] for word in stream.word[first:stop]])
    good = (sizes > 0) & stream.is_(end - sizes, *CONTENT) & stream.is_(end - 1, *CONTENT)
    good &= ~any_within(stream.tag >= Tag.COMMA, end - sizes + 1, end)
    good &= stream.width[at] < stream.start[at] - stream.start[end - sizes] - 4
    return Abbreviations(Spans(at, at + 1).take(good), Spans(end - sizes, end).take(good))


def _words_abbreviated(letters: list[str], words: list[str]) -> int:
    """How many of the last words the letters abbreviate: all stand there in order, and the first starts a word."""
    text = " " + " ".join(words)
    place = len(text)
    for letter in reversed(letters[1:]):
        if (place := text.rfind(letter, 0, place)) < 0:
            return 0
    place = max(text.rfind(f" {letters[0]}", 0, place), text.rfind(f"-{letters[0]}", 0, place))
    return 0 if place < 0 else text.count(" ", place + 1) + 1

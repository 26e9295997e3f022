"""Noun phrases, as spans of tokens.

A run of nouns, adjectives and names may hold several phrases: "severe renal failure" holds "renal failure", and
"cisplatin therapy" holds "cisplatin". All are kept here. Which of them are terms is for the whole corpus to say.
"""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, distinct, last_true, shifted
from learners.corpus.lexicon import NOMINALS, NOUNS, Tag, among
from learners.corpus.tokens import Vocabulary

LONGEST_PHRASE = 10  # tokens
LONGEST_TERM = 5  # tokens, of a phrase that ends in a common noun
TITLES = (
    "Mr Mr. Mrs Mrs. Ms Ms. Miss Dr Dr. Prof Prof. Professor Sir Dame President Minister Chancellor Secretary Senator "
    "Sen. Rep. Gov. Governor Mayor Chairman Chairwoman Executive CEO Officer Director Judge Gen. Captain Coach Rev. "
    "Sheriff Speaker Admiral Commissioner Ambassador Spokesman Spokeswoman Premier Leader Manager Inspector Sergeant "
    "Lieutenant Colonel Commander Congressman Congresswoman Representative Justice Chief "
    "Prime Deputy Vice President-elect Secretary-General Lt. Col. Sgt. Capt. Adm. Hon. MP MEP CFO COO CTO Archbishop "
    "Reverend Rabbi Imam Attorney Prosecutor Councillor Councilman Councilwoman Superintendent Detective Constable "
    "Corporal Brigadier Lieutenant-General Major-General Brigadier-General Lieutenant-Colonel Governor-General "
    "Director-General Attorney-General Vice-President Vice-Chancellor"
)
# Titles only before a full name: "Major Thomas Mitchell", but "Major League Baseball" and "General Motors".
RANKS = "Major General Marshal Count Countess Baron Baroness Lord Lady Bishop Cardinal Father Chair Treasurer"
_SHORT_FORMS = "Inc. Corp. Ltd."
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
MONTHS = "January February March April May June July August September October November December"


class Spans(NamedTuple):
    start: Array
    end: Array

    def take(self, which: Array) -> "Spans":
        return Spans(self.start[which], self.end[which])

    @staticmethod
    def join(*parts: "Spans") -> "Spans":
        """All the spans, each once, in order of start and then of end."""
        start, end = (np.concatenate(side) for side in zip(*parts, strict=True))
        start, length = np.divmod(distinct(start.astype(np.int64) * 256 + np.minimum(end - start, 255)), 256)
        return Spans(start.astype(np.int32), (start + length).astype(np.int32))


def runs(tag: Array, parted: Array) -> Array:
    """Which tokens carry on the run of the token before them."""
    before = shifted(tag, -1)
    carries_on = among(tag, *NOMINALS) & among(before, *NOMINALS) & ~parted
    carries_on &= (tag != Tag.NAME) | (before == Tag.NAME)  # "the composer | Mozart"
    return carries_on & ~((tag == Tag.ADJECTIVE) & (before == Tag.PLURAL))


def breaks(vocabulary: Vocabulary, word: Array, tag: Array) -> Array:
    """Where names part: around dates, as in "told Reuters | Monday", and in "Tencent Inc. | Tencent"."""
    number = tag == Tag.NUMBER
    date = vocabulary.listed(WEEKDAYS)[word] | (
        vocabulary.listed(MONTHS)[word] & (shifted(number, 1) | shifted(number, -1))
    )
    closed = shifted(vocabulary.listed(_SHORT_FORMS)[word], -1) & vocabulary.matching(r"^\p{Lu}[^.]+$")[word]
    return date | shifted(date, -1) | closed


def find_phrases(vocabulary: Vocabulary, word: Array, tag: Array, joined: Array) -> Spans:
    """Every phrase, in order of start and then of end."""
    name = tag == Tag.NAME
    name_start = name & ~joined
    name_end = name & ~shifted(name & joined, 1)
    names = Spans(np.flatnonzero(name_start), np.flatnonzero(name_end) + 1)

    # "Fiat CEO Sergio Marchionne" names two things.
    goes_on = shifted(name & joined, 1)
    office, rank = vocabulary.listed(TITLES)[word], vocabulary.listed(RANKS)[word]
    title = (office | (rank & (shifted(goes_on, 1) | shifted(office, -1)))) & name & goes_on
    titled = np.flatnonzero(shifted(title, -1) & ~office & ~rank)
    employer = np.flatnonzero(title & joined & ~shifted(title, -1))
    found = [
        names,
        Spans(titled, names.end[np.searchsorted(names.end, titled, side="right")]),
        Spans(names.start[np.searchsorted(names.start, employer) - 1], employer),
        *_linked_names(vocabulary, word, names),
        *_terms(tag, joined, name_start),
    ]
    phrases = Spans.join(*found)
    return phrases.take(phrases.end - phrases.start <= LONGEST_PHRASE)


def _linked_names(vocabulary: Vocabulary, word: Array, names: Spans) -> list[Spans]:
    """ "Gulf of Mexico", "Catherine the Great", "Trinidad and Tobago", "People's Republic of China"."""
    end, gap = names.end[:-1], names.start[1:] - names.end[:-1]
    linked = (gap == 1) & vocabulary.listed("of for and the 's on")[word[end]]
    linked |= (gap == 2) & vocabulary.listed("of for and")[word[end]] & vocabulary.listed("the")[shifted(word, 1)[end]]
    linked &= ~(
        vocabulary.listed("on for")[word[end]] & vocabulary.listed(f"{WEEKDAYS} {MONTHS}")[word[names.start[1:]]]
    )
    pairs, triples = np.flatnonzero(linked), np.flatnonzero(linked & shifted(linked, 1))
    return [Spans(names.start[pairs], names.end[pairs + 1]), Spans(names.start[triples], names.end[triples + 2])]


def _terms(tag: Array, joined: Array, name_start: Array) -> list[Spans]:
    """Stretches of a run that end in a common noun and cut no name, and the likes of "Alzheimer's disease"."""
    run_start = last_true(~joined)
    last = np.flatnonzero(among(tag, *NOUNS) | ((tag == Tag.SYMBOL) & joined))
    may_start = among(tag, *NOUNS, Tag.ADJECTIVE) | name_start | ((tag == Tag.SYMBOL) & ~joined)
    found = []
    for length in range(1, LONGEST_TERM + 1):
        last = last[last - length + 1 >= run_start[last]]
        start = (last - length + 1)[may_start[last - length + 1]]
        found.append(Spans(start, start + length))
    owned = np.flatnonzero((tag == Tag.POSSESSIVE) & shifted(tag == Tag.NAME, -1) & shifted(among(tag, *NOUNS), 1))
    return [*found, Spans(run_start[owned - 1], owned + 2)]

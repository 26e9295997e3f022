"""Where sentences start, and the order in which their words are best read."""

import numpy as np

from learners.arrays import Array, covered, last_true, shifted
from learners.corpus.lexicon import FUNCTION, Tag, among
from learners.corpus.tokens import Tokens

LONGEST_WRAPPED_LINE = 160  # no editor wraps wider, so a longer line is a paragraph
USUAL_WRAP = 72
SHORTEST_WRAPPED_LINE = 24  # shorter lines are headings and items of lists
LONGEST_ASIDE = 60  # tokens; a longer stretch is more likely two stray brackets
LONGEST_SENTENCE = 250  # tokens; text with no full stops is cut, so that pairs of names stay few


def find_sentences(tokens: Tokens, forced: Array) -> tuple[Array, Array]:
    """Which tokens start a sentence, and which lie in an aside: a stretch in brackets."""
    vocabulary, word = tokens.vocabulary, tokens.word
    tag = vocabulary["tag"][word]
    lower_case = vocabulary.matching(r"^\p{Ll}")[word]
    paragraph = forced | _paragraph_starts(tokens, lower_case)
    aside = _asides(tag, paragraph)

    spaced = tokens.start > shifted(tokens.end, -1)
    closer = among(tag, Tag.QUOTE, Tag.CLOSE) & ~spaced
    previous = shifted(last_true(~closer), -1)
    short_unknown = (~vocabulary["known"] & (vocabulary.words.str.len_chars().to_numpy() <= 4))[word]
    carries_on = lower_case & (shifted(closer, -1) | shifted(short_unknown, -2))
    after_stop = (tag[previous] == Tag.STOP) & ~carries_on

    # The dot of "Inc." or "U.S." also ends the sentence, if what follows can only be the start of another.
    dotted = vocabulary.matching(r"\p{L}\.$")[word]
    opener = vocabulary.matching(r"^\p{Lu}\p{Ll}*$") & (
        among(vocabulary["tag"], *FUNCTION, Tag.ADVERB) & ~vocabulary.listed("May Will")
    )
    ordinary = vocabulary.matching(r"^\p{Lu}\p{Ll}+$") & vocabulary["known"] & ~vocabulary["proper"]
    after_dot = dotted[previous] & (opener[word] | (ordinary[word] & shifted(lower_case, 1)))

    inner = aside & shifted(aside, -1)
    starts = paragraph | ((after_stop | after_dot) & spaced & ~inner & ~among(tag, Tag.COMMA, Tag.STOP))
    return starts | ((np.arange(len(word)) - last_true(starts)) % LONGEST_SENTENCE == 0), aside


def _paragraph_starts(tokens: Tokens, lower_case: Array) -> Array:
    """A line break ends a paragraph, unless it came only because the line was full."""
    new_text = np.diff(tokens.text, prepend=-1) != 0
    first = np.flatnonzero(new_text | (tokens.line_breaks > 0))
    text = tokens.text[first]
    length = tokens.end[np.append(first[1:], len(new_text)) - 1] - tokens.start[first]
    overlong = np.bincount(text, length * (length > LONGEST_WRAPPED_LINE))
    wrapped = (overlong < np.bincount(text, length) / 2)[text]
    ordinary = np.minimum(length, USUAL_WRAP).astype(np.float64)
    usual = np.bincount(text, ordinary**2) / np.maximum(np.bincount(text, ordinary), 1)
    before = shifted(length, -1)
    full = before + (tokens.end - tokens.start)[first] >= 0.85 * usual[text]
    soft = (before >= SHORTEST_WRAPPED_LINE) & ((wrapped & full) | lower_case[first]) & (tokens.line_breaks[first] == 1)
    new_text[first[~soft]] = True
    return new_text


def _asides(tag: Array, paragraph: Array) -> Array:
    aside = np.zeros(len(tag), bool)
    number = np.cumsum(paragraph)
    for _depth in range(2):
        brackets = np.flatnonzero(among(tag, Tag.OPEN, Tag.CLOSE) & ~aside)
        opens, closes = brackets[:-1], brackets[1:]
        paired = (tag[opens] == Tag.OPEN) & (tag[closes] == Tag.CLOSE) & (number[opens] == number[closes])
        paired &= closes - opens <= LONGEST_ASIDE
        aside |= covered(len(tag), opens[paired], closes[paired] + 1)
    return aside

"""Whether a text is plainly in another language.

Lacking English is no evidence: lists, tables, notes and formulae lack it too. A text is foreign only if it lacks
English function words and also has another language's script, accents or function words.
"""

import re
from collections.abc import Sequence
from itertools import compress, count, repeat
from operator import not_

WINDOW = 700  # Characters taken from the start, the middle and the end.
MIN_WORDS = 12  # Anything shorter is a note.
MIN_LETTERS = 30  # The same, for scripts without spaces.
ENGLISH_SHARE = 0.07  # English prose has about 0.35 of the words below.
FOREIGN_SHARE = 0.12
MIN_DISTINCT = 3  # One "de" or "van" over and over is a list of names.

_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and of with that this from are were which have has been it its by be not or they their his she you
        would there who when what into than also""",
    )
)
_SHARED = frozenset({"a", "an", "as", "at", "for", "in", "is", "on", "to", "was"})  # They count beside the above only.
_FOREIGN = frozenset(
    re.findall(
        r"\w+",
        """le la les des du de et est une un dans que qui pour sur au aux par avec il elle sont pas ce en se
        el los las y es por con una para del su como más fue al lo  os da do dos em um uma não com na foi são é
        di che della è per gli nel sono alla dei  der die das und ist nicht mit von den dem ein eine zu auf für im
        sich auch wird sie  het een van zijn niet voor op te dat ook  och att är på av som för med og er til af det
        ikke  w z się nie jest że oraz je ve ze jako od za ja oli ei että joka  az és egy hogy nem  bir bu ile için
        și în cu pe este din  yang dan dari ini dengan untuk adalah itu ke  ang ng sa mga  ya wa kwa ni""",
    )
)
_PLAINLY_ENGLISH = re.compile(r" (?:is (?:an?|the|in the)|was (?:an?|the|born)|(?:of|in|to|and|from|with) the) ")
_CODE = re.compile(r"[=\[\]{}_<>*+]")
_WORD = re.compile(r"(?<![^\s(“\"'’])[^\W\d_]+(?![^\s.,;:!?)”\"'’])")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff]")
_LATIN = re.compile(r"[a-zA-Z]")


def foreign_among(texts: Sequence[str]) -> list[int]:
    """The places of those that are foreign. Most take no step in Python."""
    plain = map(_PLAINLY_ENGLISH.search, texts, repeat(0), repeat(WINDOW))
    return [at for at in compress(count(), map(not_, plain)) if is_foreign(texts[at])]


def is_foreign(text: str) -> bool:
    if _PLAINLY_ENGLISH.search(text, 0, WINDOW):
        return False
    if len(text) > 3 * WINDOW:
        middle = len(text) // 2
        text = "\n".join((text[:WINDOW], text[middle : middle + WINDOW], text[-WINDOW:]))
    accents = len(text.encode(errors="replace")) - len(text)  # At most.
    if accents < MIN_DISTINCT and accents + len(_FOREIGN.intersection(text.split())) < MIN_DISTINCT:
        return False
    if " | " in text:
        text = "\n".join(line for line in text.split("\n") if " | " not in line)
    words = _WORD.findall(text)
    english = sum(map(_ENGLISH.__contains__, words))
    if english + min(3 * english, sum(map(_SHARED.__contains__, words))) > ENGLISH_SHARE * len(words):
        return False
    if not text.isascii() and len(_OTHER_SCRIPT.findall(text)) > max(MIN_LETTERS, len(_LATIN.findall(text))):
        return True
    # Capitalised words are names, in any language; and only lines of some length are sentences.
    lines = [line for line in text.split("\n") if line.count(" ") >= 5]
    small = [word for word in _WORD.findall("\n".join(lines)) if word.islower()]
    if len(words) < MIN_WORDS or 5 * len(_CODE.findall(text)) > len(words) or len(small) < 0.45 * len(words):
        return False
    signs = [word for word in small if word in _FOREIGN or (len(word) > 1 and not word.isascii())]
    return len(signs) >= FOREIGN_SHARE * len(words) and sum(len(s) > 1 for s in set(signs)) >= MIN_DISTINCT

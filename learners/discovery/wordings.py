"""The plain ways in which the text joins two things, each reduced to a cue and a phrase that could name a relation.

"Lima is the capital of Peru", "Lima, the capital city of Peru" and "Peru's capital, Lima" all have the cue "capital".
Two names that only stand near each other, or in one list, have no wording.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, ranges
from learners.corpus.definitions import TRANSPARENT
from learners.corpus.index import Index
from learners.corpus.lemmas import stemmed
from learners.corpus.lexicon import NOUNS, Tag
from learners.corpus.parse import Mark
from learners.corpus.phrases import TITLES, Spans
from learners.corpus.stream import Stream
from learners.discovery.nouns import of_shares
from learners.ontology import with_article
from learners.views.occasions import Occasions, find_occasions
from learners.views.stances import stances

LONGEST_GAP = 10  # tokens
RELATIONAL = 0.55  # a noun that definitions follow with "of" this often, such as "capital", needs a second thing
PLACING = ("in", "from", "on", "at", "near", "by")  # these relate a thing of any sort: "a town in", "a novel by"

PASSIVE = 0.3  # a past form that follows "is" this often is a participle without it too: "pain associated with"
ADJECTIVAL = 0.08  # a name that follows "a" this often describes: "a German poet", but not "an Apple engineer"

# These join anything to anything.
_LIGHT = (
    "say says said saying tell tells told ask asks asked call calls called name names named know knows known mean "
    "means meant become becomes became use uses used go goes went gone come comes came get gets got take takes took "
    "taken see sees saw seen give gives gave given include includes included including like likes liked want wants "
    "wanted think thought consider considered show shows showed shown compare compared describe described refer "
    "refers referred add added follow follows followed one way thing rest plus minus"
)
# "Is a species of" says what a category says, but "is a member of" is a relation.
_NO_CUES = {"", *_LIGHT.split(), *TRANSPARENT.split()} - {"member", "members", "branch"}
_NO_LINKS = {"like", "than", "as", "including", "versus", "vs", "after", "before", "during", "because", "since", "per"}

# A gap is spelled with a letter for each word that matters, so that its grammar can be matched as a pattern.
_LETTERS = {
    Tag.BE: "B",
    Tag.AUXILIARY: "H",
    Tag.NOUN: "N",
    Tag.PLURAL: "N",
    Tag.VERB: "V",
    Tag.PAST: "D",
    Tag.ADJECTIVE: "J",
    Tag.PREPOSITION: "P",
    Tag.TO: "P",
    Tag.CONJUNCTION: "C",
    Tag.RELATIVE: "R",
    Tag.SUFFIX: "S",
    Tag.POSSESSIVE: "'",
    Tag.COMMA: ",",
}
_IS_A = r"(?P<opening>(?:,?R)?H?B+|,)(?P<article>[at]?)(?P<nouns>N+)(?:CN+)?"
_NOMINAL = re.compile(rf"{_IS_A}P(?:tN+P)?")  # "is a city in", "is a city in the state of"
_PARTICIPLE = re.compile(rf"(?:{_IS_A},?(?:RB)?|(?:,?R)?H?B+|,)(?P<verb>[DEJ])P")  # "is a film directed by"
_ACTIVE = re.compile(rf"(?:{_IS_A}R|,?R)?H?(?P<verb>[VDE])[at]?(?P<object>N*)P?")  # "shares a border with"
_OWNED = re.compile(r"'?(?P<nouns>N+)(?:CN+)?[B,]?")  # "Peru's capital, Lima", "Fiat chairman John Elkann"


class Wording(NamedTuple):
    cue: str
    phrase: str
    """What stands between the two. Empty if the text's own words would make no sentence."""
    turned: bool = False
    """Whether the phrase has them in the other order than the text."""
    passive: bool = False
    attached: bool = False
    """Whether it speaks of the noun just before it, even if that is not the subject of a sentence."""


class Said(NamedTuple):
    table: pl.DataFrame
    """A row for each occasion: its `subject` and `object` in the order of its wording, and that wording's fields."""
    subjects: Spans
    objects: Spans
    """Their mentions, by the table's column `row`."""


def find_wordings(index: Index, typed: Array) -> Said:
    """Between any two of the concepts for which `typed` is above zero."""
    stream, occasions = index.stream, find_occasions(index, typed, typed, symmetric=True)
    plain = _plain(occasions)
    first, second = occasions.first.take(plain), occasions.second.take(plain)
    gaps = _spelled(stream, occasions.gap.take(plain), first)
    shares = of_shares(index)
    read = [
        (letters, words, *wording)
        for letters, words in gaps.select("letters", "words").unique().iter_rows()
        if (wording := _wording(letters, words.split(" "), shares))
    ]
    schema = {"letters": str, "words": str, **Wording.__annotations__}
    table = gaps.join(pl.DataFrame(read, schema, orient="row"), on=("letters", "words")).sort("row")
    row = table["row"].to_numpy()
    table = table.filter(pl.col("attached") | _opens_clause(stream, occasions.left[plain[row]]))

    row, turned = table["row"].to_numpy(), table["turned"].to_numpy()
    leader, pair = occasions.leader[plain[row]], occasions.pair[plain[row]]
    follower = occasions.subject[pair] + occasions.object[pair] - leader
    first, second = first.take(row), second.take(row)
    table = table.select(
        "phrase",
        "passive",
        cue=stemmed(table["cue"]),
        subject=np.where(turned, follower, leader).astype(np.int64),
        object=np.where(turned, leader, follower).astype(np.int64),
        document=stream.document[stream.sentence[first.start]],
        named=~stream.is_(first.start, Tag.PRONOUN, Tag.ARTICLE),
    )
    return Said(
        table.with_row_index("row"), Spans(*np.where(turned, second, first)), Spans(*np.where(turned, first, second))
    )


def _plain(occasions: Occasions) -> Array:
    """The occasions that assert something in a few words, of a second concept that is no mere modifier."""
    stream, gap, stance = occasions.index.stream, occasions.gap, stances(occasions)
    short = (gap.end > gap.start) & (gap.end - gap.start <= LONGEST_GAP)
    whole = ~stream.has(Mark.JOINED, occasions.second.end) & ~stream.is_(occasions.second.end, Tag.POSSESSIVE)
    whole &= ~stream.is_(occasions.second.start, Tag.PRONOUN, Tag.ARTICLE)
    adjectival = _share_after(stream, Tag.NAME, "a an")[stream.word[occasions.first.end - 1]] > ADJECTIVAL
    whole &= ~(adjectival & stream.is_(gap.start, *NOUNS, Tag.NAME))
    return np.flatnonzero(short & whole & ~occasions.listed & ~occasions.implicit & ~stance.denies & ~stance.hedges)


def _share_after(stream: Stream, tag: Tag, words: str) -> Array:
    """For each word of the vocabulary, the share of its uses with a tag that follow one of some words."""
    at = np.flatnonzero(stream.tag == tag)
    word, size = stream.word[at], len(stream.vocabulary)
    return np.bincount(word, stream.says(words, at - 1), size) / np.maximum(np.bincount(word, minlength=size), 1)


def _opens_clause(stream: Stream, before: Array) -> Array:
    """Whether what follows these tokens can be a subject. Nor is Texas one, in "Paris, Texas is a town"."""
    governed = stream.is_(before, Tag.PREPOSITION, Tag.TO, Tag.VERB, Tag.PAST, Tag.GERUND)
    return ~governed & ~(stream.is_(before, Tag.COMMA) & stream.is_(before - 1, Tag.NAME))


def _spelled(stream: Stream, gaps: Spans, first: Spans) -> pl.DataFrame:
    """Each gap's `letters` and `words`, less those that only describe.

    Beside `_LETTERS`, "t" is "the", "a" any other article, and "E" a past form that is mostly a participle.
    """
    at, row = ranges(gaps.start, gaps.end - gaps.start)
    letter = np.array([_LETTERS.get(tag, "x") for tag in Tag])[stream.tag[at]]
    letter[stream.says(TITLES, at)] = "N"
    verbal = stream.is_(at, Tag.PLURAL) & stream.vocabulary["verbal"][stream.word[at]]
    letter[verbal & (at == gaps.start[row]) & ~stream.is_(first.start[row], Tag.ARTICLE)] = "V"
    letter[(letter == "D") & (_share_after(stream, Tag.PAST, "is are was were be been")[stream.word[at]] > PASSIVE)] = (
        "E"
    )
    article = stream.is_(at, Tag.ARTICLE)
    letter[article] = "a"
    letter[article & stream.says("the", at) & ~stream.is_(at + 1, Tag.ADJECTIVE, Tag.QUANTIFIER)] = "t"

    describes = stream.is_(at, Tag.ADJECTIVE) & ~stream.is_(at + 1, Tag.PREPOSITION, Tag.TO)
    describes |= stream.is_(at, Tag.NAME) & (letter != "N") & stream.is_(at + 1, *NOUNS)
    kept = ~describes & ~stream.is_(at, Tag.ADVERB, Tag.QUANTIFIER, Tag.NUMBER, Tag.QUOTE)
    kept &= ~(article & (at == gaps.end[row] - 1))
    words = stream.vocabulary.described["lower"].gather(stream.word[at[kept]])
    tokens = pl.DataFrame({"row": row[kept], "letters": pl.Series(letter[kept], dtype=pl.String), "words": words})
    spelled = tokens.group_by("row").agg(pl.col("letters").str.join(""), pl.col("words").str.join(" "))
    return spelled.filter(~pl.col("letters").str.contains("x"))


def _wording(letters: str, words: list[str], of_share: Mapping[str, float]) -> Wording | None:
    def part(match: re.Match[str], name: str) -> list[str]:
        return words[slice(*match.span(name))] if match[name] else []

    if len(letters) != len(words) or not _NO_LINKS.isdisjoint(words):
        return None
    attached = letters.startswith((",", "R"))
    be = "was" if "was" in words or "were" in words else "is"
    if letters == "S":  # "cocaine-induced seizures"
        found = Wording(words[0].lstrip("-"), "", attached=True)
    elif re.fullmatch(r"BP(tN+P)?", letters) and words[1] in PLACING:
        found = Wording(words[1], f"{be} {words[1]}")
    elif match := _NOMINAL.fullmatch(letters):
        link = words[letters.index("P")]
        found = _nominal(be, match["article"], part(match, "nouns"), link, of_share)._replace(attached=attached)
    elif (match := _PARTICIPLE.fullmatch(letters)) or letters == "EP" or (letters, words[-1]) == ("DP", "by"):
        verb, link = words[-2:]
        found = Wording(verb, f"{be} {verb} {link}", passive=link == "by", attached=attached or letters[0] in "DE")
    elif match := _ACTIVE.fullmatch(letters):
        cue = (part(match, "object") or part(match, "verb"))[-1]
        if match["object"] and not letters.endswith("P"):
            return None
        verb, *rest = words[match.start("verb") :]
        found = Wording(cue, " ".join([_singular(verb) if match["verb"] == "V" else verb, *rest]), attached=attached)
    elif (match := _OWNED.fullmatch(letters)) and (letters[0] == "'" or letters[-1] != ","):
        found = _nominal(be, "t", part(match, "nouns"), "of", of_share)._replace(turned=True, attached=True)
    else:
        return None
    return None if found.cue in _NO_CUES else found


def _singular(verb: str) -> str:
    """ "Owls eat mice", but a belief says "owl eats mouse"."""
    if re.search(r"[^s]s$", verb):
        return verb
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _nominal(be: str, article: str, nouns: list[str], link: str, of_share: Mapping[str, float]) -> Wording:
    """The noun is the cue if it needs a second thing. If it only says what sort of thing the first is, the link is."""
    needy = [noun for noun in nouns if of_share.get(noun, 0) >= RELATIONAL]
    if link == "of" and (needy or article != "a"):
        nouns = nouns[: nouns.index(needy[-1]) + 1] if needy else nouns
        noun = " ".join(nouns)
        said = {"t": f"the {noun}", "a": with_article(noun), "": noun}[article]
        return Wording(nouns[-1], "" if re.search(r"[^s]s$", noun) else f"{be} {said} of")
    link = "in" if link == "of" else link
    return Wording(link if link in PLACING else "", f"{be} {with_article(nouns[-1])} {link}")

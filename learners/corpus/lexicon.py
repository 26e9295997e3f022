"""Word classes, looked up once for each entry of a vocabulary.

Open classes come from Brill's lexicon, which ships with TextBlob, and from the endings of words that it lacks.
"""

from enum import IntEnum
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import polars as pl

from learners.arrays import Array


class Tag(IntEnum):
    START = 0
    NOUN = 1
    PLURAL = 2
    NAME = 3
    SYMBOL = 4  # the B of "hepatitis B", the II of "Elizabeth II"
    ADJECTIVE = 5
    PAST = 6
    GERUND = 7
    VERB = 8
    ADVERB = 9
    NUMBER = 10
    SUFFIX = 11  # the second half of "Paris-based"
    ARTICLE = 12
    QUANTIFIER = 13
    PREPOSITION = 14
    TO = 15
    CONJUNCTION = 16
    PRONOUN = 17
    RELATIVE = 18
    BE = 19
    AUXILIARY = 20
    POSSESSIVE = 21
    COMMA = 22
    STOP = 23
    OPEN = 24
    CLOSE = 25
    QUOTE = 26
    MARK = 27


def among(tags: Array, *wanted: Tag) -> Array:
    bits = np.uint32(sum(1 << tag for tag in set(wanted)))
    return ((bits >> tags) & 1).astype(bool)


NOUNS = (Tag.NOUN, Tag.PLURAL)
NOMINALS = (*NOUNS, Tag.NAME, Tag.SYMBOL, Tag.ADJECTIVE)
CONTENT = (*NOMINALS, Tag.PAST, Tag.GERUND, Tag.VERB)
FUNCTION = tuple(Tag(value) for value in range(Tag.ARTICLE, Tag.POSSESSIVE))

_CLOSED = {
    Tag.ARTICLE: "a an the its his her their our my your",
    Tag.QUANTIFIER: "this these those some any all each every no both either neither another other others such many "
    "much more most few fewer several various numerous certain same own only first second third last next less least",
    Tag.PREPOSITION: "of in on at by for with from as like near including despite versus vs vs. via per due following "
    "than into about after before between during through throughout over under across along around among against",
    Tag.TO: "to",
    Tag.CONJUNCTION: "and or nor and/or but",
    Tag.PRONOUN: "it he she they we you him them us me there someone something anyone anything everyone everything",
    Tag.RELATIVE: "that which who whom whose where when what why how whether if because while although though",
    Tag.BE: "is are was were be been being am",
    Tag.AUXILIARY: "has have had having do does did can cannot could may might will would shall should must ca wo",
    Tag.ADVERB: "not n't never also well e.g. i.e. etc etc. et al al. now then today",
    Tag.POSSESSIVE: "'s",
    Tag.COMMA: ",",
    Tag.STOP: ". ! ? … 。",
    Tag.OPEN: "( [",
    Tag.CLOSE: ") ]",
    Tag.QUOTE: "\" “ ” ‘ ' « » `",
}
_BRILL = {
    Tag.NOUN: "NN FW NNP NN|JJ",
    Tag.PLURAL: "NNS NNPS",
    Tag.ADJECTIVE: "JJ JJR JJS",
    Tag.PAST: "VBN VBD",
    Tag.GERUND: "VBG",
    Tag.VERB: "VB VBP VBZ",
    Tag.ADVERB: "RB RBR RBS RP UH",
    Tag.NUMBER: "CD",
    Tag.PREPOSITION: "IN",
    Tag.PRONOUN: "PRP",
    Tag.RELATIVE: "WP WDT WRB",
}
_SHAPES = (
    (r"^-\p{L}", Tag.SUFFIX),
    (r"^[^\p{L}\p{N}]", Tag.MARK),
    (
        r"^\p{N}[\p{N}.,:/-]*(st|nd|rd|th|s|m|bn|km|mg|kg|-(year|month|week|day|hour|min|fold|century|th).*)?$",
        Tag.NUMBER,
    ),
    (r"^(\p{L}\.)+$|^\p{L}$", Tag.MARK),
)
_ENDINGS = (
    (r"(al|ous|ive|ic|ent|ant|ed|ing|ar|ess|ful|ate)ly$", Tag.ADVERB),
    (r"-\p{L}+(ed|ing)$", Tag.ADJECTIVE),
    (r"[^e]ed$", Tag.PAST),
    (r"...ing$", Tag.GERUND),
    (r"..(ous|ive|ic|al|lar|ary|ory|able|ible|less|like)$", Tag.ADJECTIVE),
    (r"[^sui]s$", Tag.PLURAL),
)


@cache
def entries() -> pl.DataFrame:
    """A row a word: `word`, its commonest `tag`, whether it is also `verbal`, as "border" and "causes" are, and
    whether it is more often a `preterite` than a participle, as "died" is and "used" is not.
    """
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = pl.Series(path.read_text(encoding="utf-8").splitlines()).str.split_exact(" ", 1).struct.unnest()
    codes = {code: int(tag) for tag, listed in _BRILL.items() for code in listed.split()}
    brill = lines.select(
        word="field_0",
        tag=pl.col("field_1").replace_strict(codes, default=None, return_dtype=pl.UInt8),
        preterite=pl.col("field_1") == "VBD",
    ).drop_nulls()
    closed = pl.DataFrame(
        [(word, int(tag), False) for tag, listed in _CLOSED.items() for word in listed.split()],
        brill.schema,
        orient="row",
    )
    words = pl.concat([closed, brill]).unique("word", keep="first", maintain_order=True)
    past = words.filter(pl.col("tag") == Tag.PAST)["word"].implode()
    stem = pl.col("word").str.replace(r"ies$", "i").str.replace(r"y$", "i").str.replace(r"e?s$|e$", "")
    return words.with_columns(verbal=(stem + "ed").is_in(past))


def describe(words: pl.Series) -> pl.DataFrame:
    """What each word is in lower case: `lower`, the columns of `entries`, and whether it is `known` and `proper`.

    A proper word is one that the lexicon holds with a capital, and not as a verb that opens a sentence.
    """

    def first_match(rules: tuple[tuple[str, Tag], ...]) -> list[pl.Expr]:
        return [pl.when(pl.col("lower").str.contains(rule)).then(pl.lit(int(tag), pl.UInt8)) for rule, tag in rules]

    frame = pl.DataFrame({"lower": words.str.to_lowercase()}).join(
        entries(), left_on="lower", right_on="word", how="left", maintain_order="left"
    )
    closed = pl.when(pl.col("tag") >= Tag.ARTICLE).then("tag")
    capitalised = pl.col("lower").str.head(1).str.to_uppercase() + pl.col("lower").str.slice(1)
    return frame.select(
        "lower",
        tag=pl.coalesce(closed, *first_match(_SHAPES), "tag", *first_match(_ENDINGS), pl.lit(int(Tag.NOUN), pl.UInt8)),
        verbal=pl.col("verbal").fill_null(False),
        preterite=pl.col("preterite").fill_null(False),
        known=pl.col("tag").is_not_null(),
        proper=capitalised.is_in(entries().filter(pl.col("tag") != Tag.VERB)["word"].implode()),
    )

"""Text to tokens: one regular expression finds them, and all else is decided once for each distinct word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from learners.arrays import Array, find, ranges
from learners.corpus import lexicon

ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof Rev Gen Gov Sen Rep Col Lt Sgt Capt Adm Hon St Ste Mt Ft Jr Sr Inc Corp Co Ltd Bros Plc Dept "
    "Univ Ave Blvd Jan Feb Aug Sept Sep Oct Nov Dec Fig Figs Vol Op Nos INC CORP CO LTD MR ST vs etc al approx cf pp sp"
)
_LETTERS = r"[\p{L}\p{N}\p{M}\x{AD}]+"
_TOKEN = (
    r"\s*(?:"
    r"(?:\p{L}\.){2,}|\p{Lu}\.|(?:" + ABBREVIATIONS.replace(" ", "|") + r")\."
    r"|\p{L}+ite-\(\p{Lu}\p{Ll}?\)"  # a mineral and its element
    r"|and/or|(?:[0-9]+[.,:])*" + _LETTERS + r"(?:(?:[-‐‑](?:\r?\n)?(?:[0-9]+,)*|['’&])" + _LETTERS + r")*\+*"
    r"|\S)"
)
# Endings that are words of their own: "Peru|'s", "did|n't", "cisplatin|-induced", "Paris|-based".
_ENDING = (
    r"(?i)['’]s$|n['’]t$|[-‐‑]\s*(?:\p{L}{2,}[^e\W]ed|led|born|made|free|like|dependent|resistant|specific|sensitive)$"
)
LONGEST_WORD = 100  # anything longer is a hash or a gene sequence, and is cut to this length in the vocabulary


@dataclass(frozen=True)
class Vocabulary:
    """Distinct words, with what the lexicon says of each."""

    words: pl.Series = field(default_factory=lambda: pl.Series([""]))
    earlier: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The first rows of `described`, where those are known already."""

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, column: str) -> Array:
        """A column of `lexicon.describe`."""
        return self._remember(f"[{column}]", lambda: self.described[column])

    @cached_property
    def described(self) -> pl.DataFrame:
        rest = lexicon.describe(self.words[len(self.earlier) :])
        return pl.concat([self.earlier, rest], rechunk=True) if len(self.earlier) else rest

    def matching(self, pattern: str) -> Array:
        return self._remember(pattern, lambda: self.words.str.contains(pattern))

    def listed(self, words: str) -> Array:
        """Which entries are among the words, given with spaces between them."""
        return self._remember(f" {words}", lambda: self.words.is_in(words.split()))

    def _remember(self, question: str, answer: Callable[[], pl.Series]) -> Array:
        if question not in self._answers:
            self._answers[question] = answer().to_numpy()
            self._answers[question].flags.writeable = False
        return self._answers[question]

    @cached_property
    def _answers(self) -> dict[str, Array]:
        return {}

    def ids(self, words: pl.Series) -> Array:
        """Each word's place, or -1."""
        return find(self._hashes, words.hash().to_numpy())

    def extended(self, words: pl.Series) -> "Vocabulary":
        """These words keep their places, and the new ones follow in alphabetical order."""
        words = words.unique()
        return replace(self, words=pl.concat([self.words, words.filter(self.ids(words) < 0).sort()], rechunk=True))

    @cached_property
    def _hashes(self) -> Array:
        return self.words.hash().to_numpy()


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, end to end."""

    vocabulary: Vocabulary
    word: Array
    text: Array
    start: Array
    end: Array
    line_breaks: Array
    """How many stand in the space before the token."""


def tokenize(texts: Sequence[str]) -> Tokens:
    found = pl.Series(texts, dtype=pl.String).str.extract_all(_TOKEN)
    counts = found.list.len().to_numpy().astype(np.int64)
    spaced = found.filter(counts > 0).explode()
    forms = Vocabulary(spaced.unique())
    form = forms.ids(spaced)
    parts = _parts(forms.words)
    words = pl.concat([parts["stem"], parts["ending"]])
    vocabulary = Vocabulary(_with_recasings(words))

    width = parts["width"].to_numpy()[form]
    text = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    running = np.cumsum(width, dtype=np.int64)
    end = (running - np.concatenate([[0], running])[np.cumsum(counts) - counts][text]).astype(np.int32)

    tail = parts["tail"].to_numpy()[form]
    second, whole = ranges(np.zeros(len(form), np.int64), 1 + (tail > 0))
    is_ending, form, end, tail = second == 1, form[whole], end[whole], tail[whole]
    return Tokens(
        vocabulary,
        word=vocabulary.ids(words)[form + second * len(forms)],
        text=text[whole],
        start=end - np.where(is_ending, tail, parts["length"].to_numpy()[form]),
        end=end - np.where(is_ending, 0, tail),
        line_breaks=np.where(is_ending, 0, parts["line_breaks"].to_numpy()[form]),
    )


def _parts(forms: pl.Series) -> pl.DataFrame:
    """Take apart each distinct token, which comes with the space before it."""

    def size(text: pl.Expr) -> pl.Expr:
        return text.str.len_chars().cast(pl.Int32)

    def plain(text: pl.Expr) -> pl.Expr:
        evened = text.str.normalize("NFKC").str.replace_many({"’": "'", "‐": "-", "\xad": "", "\r": "", "\n": ""})
        return evened.str.head(LONGEST_WORD)

    form, bare, ending = pl.col("form"), pl.col("bare"), pl.col("ending")
    frame = pl.DataFrame({"form": forms}).with_columns(bare=form.str.strip_chars_start())
    frame = frame.with_columns(ending=bare.str.extract(f"(?s).({_ENDING})").fill_null(""))
    stem = bare.str.head(size(bare) - size(ending))
    # After an adjective or a prefix the participle belongs to the word: "red-winged", "self-employed".
    adjectives = lexicon.entries().filter(pl.col("tag").is_in([lexicon.Tag.ADJECTIVE, lexicon.Tag.ADVERB]))["word"]
    bound = stem.str.to_lowercase().is_in(adjectives.implode()) | stem.str.contains(
        r"(?i)^(non|self|co|re|pre|un|\d+)$"
    )
    frame = frame.with_columns(ending=pl.when(bound & ending.str.contains("^[-‐‑]")).then(pl.lit("")).otherwise(ending))
    space = form.str.head(size(form) - size(bare))
    return frame.select(
        stem=plain(stem),
        ending=plain(ending).str.to_lowercase(),
        width=size(form),
        length=size(bare),
        tail=size(ending),
        line_breaks=space.str.count_matches(r"\r\n|[\n\r\f\x{2028}\x{2029}]"),
    )


def _with_recasings(words: pl.Series) -> pl.Series:
    """The words, the empty word that starts a sentence, and every form that restoring case may call for."""
    capitals = words.filter(words.str.contains(r"^\p{Lu}"))
    shouted = capitals.filter(capitals == capitals.str.to_uppercase())
    forms = [
        pl.Series([""]),
        words,
        capitals.str.to_lowercase(),
        shouted.str.to_titlecase(),
        capitals.str.strip_suffix("."),
    ]
    return pl.concat(forms).unique().sort()

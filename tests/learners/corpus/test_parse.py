import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners.corpus.document import Document, Span
from learners.corpus.lexicon import Tag
from learners.corpus.parse import parse

NEWS = (
    "Texaco Inc. said on Monday that E.F. Hutton advised it. The Paris-based group didn't reply to Fiat chief "
    "executive Sergio Marchionne (born Feb. 25, 1952) or to Mr Johnson, a well-known critic. Peru borders Chile, "
    "Bolivia and the Gulf of Mexico. Ludwig van Beethoven met Elizabeth I in the U.S. He left soon afterwards."
)


def sentences(text, title=""):
    document = Document(text, title)
    parsed = parse([document])
    opens = np.flatnonzero(parsed.tag == Tag.START)
    return [document.excerpt(Span(parsed.start[at], parsed.start[at] + parsed.width[at])) for at in opens]


def phrases(text):
    parsed = parse([Document(text)])
    words = parsed.vocabulary.words.to_list()
    return [
        " ".join(words[word] for word in parsed.word[start:end]) for start, end in zip(*parsed.phrases, strict=True)
    ]


def test_initials_and_company_forms_end_no_sentence_unless_a_new_one_plainly_starts():
    assert [sentence[:12] for sentence in sentences(NEWS)] == [
        "Texaco Inc. ",
        "The Paris-ba",
        "Peru borders",
        "Ludwig van B",
        "He left soon",
    ]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (NEWS, "E.F. Hutton"),
        (NEWS, "Paris"),
        (NEWS, "Sergio Marchionne"),
        (NEWS, "Gulf of Mexico"),
        (NEWS, "Ludwig van Beethoven"),
        (NEWS, "Elizabeth I"),
        ("Levels of IL-6 rose.", "IL-6"),
        ("Tumours with G12D grew.", "G12D"),
        ("She has Alzheimer's disease.", "Alzheimer 's disease"),
        ("We saw cisplatin-induced acute renal failure.", "cisplatin"),
        ("We saw cisplatin-induced acute renal failure.", "renal failure"),
        ("They lack vitamin C. The rest are well.", "vitamin C"),
        ("He likes football and swimming.", "swimming"),
        ("We mined Adamsite-(Y) there.", "Adamsite-(Y)"),
        ("They treat HIV/AIDS with cisplatin/etoposide.", "etoposide"),
        ("See RFC 822.", "RFC"),
        ("Supports Fortran.", "Fortran"),
        ("(Or ABC) An ALGOL dialect.", "ALGOL"),
        ("It belongs to Tencent Inc. Tencent agreed.", "Tencent Inc."),
        ("A red-winged blackbird sang.", "red-winged blackbird"),
    ],
)
def test_it_finds_names_nouns_and_technical_terms(text, phrase):
    assert phrase in phrases(text)


def test_a_verb_that_looks_like_a_noun_joins_no_phrase():
    assert phrases("We know that aspirin causes ulcers.") == ["aspirin", "ulcers"]


@pytest.mark.parametrize(
    "address", ["/usr/sbin/cron", "~/mail", "https://example.org/wiki", "ada@example.org", "main.cf"]
)
def test_the_pieces_of_a_path_or_an_address_are_no_phrases(address):
    assert phrases(f"The server reads {address} at night.") == ["server", "night"]


def test_a_day_is_no_part_of_the_name_before_it():
    assert phrases("They met in Prague on Tuesday.") == ["Prague", "Tuesday"]


@pytest.mark.parametrize("headline", ["TEXACO TO ACQUIRE SMALLER FIRM", "Texaco To Acquire Smaller Firm"])
def test_a_headline_is_not_one_long_name(headline):
    found = phrases(f"{headline}\n\nThe board of Texaco chose a smaller firm.")
    assert found[:3] == ["Texaco", "smaller firm", "firm"]


@pytest.mark.parametrize("width", [45, 60, 72, 80, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wrapped_text_reads_like_unwrapped_text(width, line_end):
    wrapped = textwrap.fill(NEWS, width).replace("\n", line_end)
    assert phrases(wrapped) == phrases(NEWS)
    assert len(sentences(wrapped)) == len(sentences(NEWS))


def test_short_lines_stay_apart():
    assert phrases("Peru\nChile\nBolivia") == ["Peru", "Chile", "Bolivia"]


def test_the_title_is_read_at_negative_offsets():
    assert sentences("It rains.", title="Weather in Lima") == ["Weather in Lima", "It rains."]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text(st.sampled_from("aA bé.,()\"'-\n\r1İß😀\x00\u00ad“?"), max_size=40), max_size=3))
def test_any_text_parses_with_offsets_inside_it_and_whatever_its_neighbours(texts):
    together = parse([Document(text) for text in texts])
    for number, text in enumerate(texts):
        own, alone = together.document == number, parse([Document(text)])
        assert (together.start[own] >= 0).all() and (together.start[own] + together.width[own] <= len(text)).all()
        assert together.tag[own].tolist() == alone.tag.tolist()
        assert together.start[own].tolist() == alone.start.tolist()

import io
import json

import openpyxl
import polars as pl
import pytest

from learners.corpus.document import Document
from learners.corpus.formats import json as json_format
from learners.corpus.formats import xml

RECORDS = [
    {"ID": "007", "Headline": "Lima", "story": 'Lima, a "big" city, is the capital of Peru.', "date": "2020-01-02"},
    {"ID": "NA", "Headline": "São Paulo", "story": "It is large.\nIt lies in the south of Brazil.", "date": "2021"},
]
DOCUMENTS = [Document(r["story"], r["Headline"], r["date"], r["ID"]) for r in RECORDS]
FRAME = pl.DataFrame(RECORDS)


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def parquet():
    FRAME.write_parquet(out := io.BytesIO())
    return out.getvalue()


FILES = {
    "a.jsonl": FRAME.write_ndjson(),
    "no-extension": FRAME.write_ndjson().encode("utf-16"),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "data": {"items": RECORDS}}),
    "columns.json": json.dumps({("text" if k == "story" else k): v for k, v in FRAME.to_dict(as_series=False).items()}),
    "stacked.json": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "a.csv": FRAME.write_csv(),
    "titled.csv": ("News, 2020\n\n" + FRAME.write_csv(separator=";")).encode("cp1252"),
    "a.tsv": FRAME.write_csv(separator="\t"),
    "a.xlsx": workbook([["News"], [], FRAME.columns, *FRAME.rows()]),
    "a.parquet": parquet(),
    "a.xml": "<all>{}</all>".format(
        "".join("<one>" + "".join(f"<{k}>{v}</{k}>" for k, v in r.items()) + "</one>" for r in RECORDS)
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_records_read_the_same_in_every_format(add, name):
    assert add(name, FILES[name]) == DOCUMENTS


@pytest.mark.parametrize("name", ["list.json", "wrapped.json"])
def test_large_json_is_streamed(add, name, monkeypatch):
    monkeypatch.setattr(json_format, "WHOLE_BYTES", 10)
    records = RECORDS * 8000
    assert (
        add(name, json.dumps(records if name == "list.json" else {"tags": [1], "items": records})) == DOCUMENTS * 8000
    )


def test_where_two_fields_could_be_the_text_the_user_chooses(add):
    line = json.dumps({"q": "What is the capital of Peru?", "a": {"long": "It is Lima, on the coast."}, "n": "x"})
    [skipped] = add("a.jsonl", line)
    assert [choice.field for choice in skipped.choices] == ["q", "a.long"]
    assert add("a.jsonl", line, text="a.long", title="N") == [Document("It is Lima, on the coast.", "x")]
    assert 'no field called "body"' in add("a.jsonl", line, text="body")[0].reason


def test_a_bad_line_costs_only_itself(add):
    one, bad, empty, odd = add(
        "a.jsonl", '{"text": "One."}\n{oops\n\n{"text": null}\n{"text": "A\\u0000\\ud83d", "n": NaN}'
    )
    assert (one.text, bad.name, empty.name, odd.text) == ("One.", "a.jsonl, line 2", "a.jsonl, line 4", "A\ufffd")


def test_a_cell_may_hold_megabytes(add):
    story = "It is long, and it is dull. " * 200_000 + "End."
    assert add("a.csv", f'title,text\nLong,"{story}"\n') == [Document(story, "Long")]


def test_a_row_with_a_stray_separator_is_reported_not_cut(add):
    _, skipped = add("a.csv", "title,text\nA,It is fine.\nB,It is not, sadly.\n")
    assert skipped.name == "a.csv, row 3"


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_sheet_without_prose_is_a_table(add, name):
    rows = [["Capitals"], ["City", "Country"], ["Lima", "Peru"], ["Oslo", "NO"]]
    [document] = add(name, workbook(rows) if name == "a.xlsx" else "\n".join(map(",".join, rows)))
    [table] = document.tables
    assert (document.text, table.caption, table.headers) == ("Lima | Peru\nOslo | NO", "Capitals", ("City", "Country"))


def test_marked_up_xml_is_one_document(add):
    markup = "<article><title>Peru</title><p>Lima is <i>big</i>&nbsp;now.</p><p>Cusco is old.</p></article>"
    assert add("a.xml", markup) == [Document("Peru\n\nLima is big now.\n\nCusco is old.", "Peru")]


def test_xml_records_are_freed_as_they_are_read_and_need_not_be_alike(add, monkeypatch):
    monkeypatch.setattr(xml, "MAX_WHOLE_BYTES", 200_000)
    plain = "<d><title>A</title><text>It is one.</text></d>" * 9000
    odd = "<d><text>It is <b>two</b>.</text></d><book><title>B</title><text>It is</text><text>three.</text></book>"
    *first, two, three = add("a.xml", f"<all><about>News</about><list>{plain}{odd}</list></all>")
    assert first == [Document("It is one.", "A")] * 9000
    assert (two, three) == (Document("It is two."), Document("It is\n\nthree.", "B"))
    assert "larger than the limit" in add("b.xml", f"<d><text>{'It is long. ' * 20_000}</text></d>")[0].reason


def test_the_xml_record_that_closes_just_before_the_damage_is_read(add):
    *documents, damage = add("a.xml", "<r><d><text>It is one.</text></d><d><text>It is two.</text></d><")
    assert ([each.text for each in documents], "damaged" in damage.reason) == (["It is one.", "It is two."], True)


def test_a_wikis_history_may_be_longer_than_the_limit(add, monkeypatch):
    monkeypatch.setattr(xml, "MAX_WHOLE_BYTES", 100_000)
    revision = "<revision><timestamp>{0}-01-01</timestamp><text>It is the year {0}.</text></revision>"
    history = "".join(map(revision.format, [*range(1000, 5000), 9999, *range(5000, 6000)]))
    [document] = add("a.xml", f"<mediawiki><page><title>Now</title>{history}</page></mediawiki>")
    assert document == Document("It is the year 9999.", "Now", "9999-01-01")


def test_empty_rows_far_down_a_sheet_are_not_reported(add):
    assert add("a.csv", "title,text\n" + "A,It is one.\n" * 300 + "\n,\n ,  \n") == [Document("It is one.", "A")] * 300


def test_an_entity_may_lie_across_two_blocks(add, monkeypatch):
    monkeypatch.setattr(xml, "PIECE", 50)
    assert (
        add("a.xml", f"<d><text>{'It is a caf&eacute;. ' * 60}</text></d>")[0].text == ("It is a café. " * 60).strip()
    )


def test_a_row_that_groups_the_headings_is_no_header(add):
    [document] = add("a.csv", "Place,,Size\nCity,Country,People\nLima,Peru,9\nOslo,Norway,1\n")
    assert document.tables[0].headers == ("City", "Country", "People")


def test_xml_reads_no_other_file(add, tmp_path):
    (tmp_path / "other").write_text("Private words.")
    [skipped] = add("a.xml", f'<!DOCTYPE d [<!ENTITY e SYSTEM "{tmp_path}/other">]><d><text>&e;</text></d>')
    assert "damaged" in skipped.reason


def test_a_list_is_not_split_at_the_odd_comma_and_equal_cells_stay_a_row(add):
    assert add("a.csv", "City\nParis, Texas\nOslo\nRome\n")[0].text == "Paris, Texas\nOslo\nRome"
    assert add("a.csv", "City,Country\nLima,Peru\nMonaco,Monaco\n")[0].text == "Lima | Peru\nMonaco | Monaco"

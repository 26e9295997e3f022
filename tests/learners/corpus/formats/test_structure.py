"""Pages, Markdown, Word and wiki markup give the same prose, lists and tables."""

import io
from html import escape

import docx
import pytest

HTML = """<title>Peru</title><nav><ul><li>Home<li>About</ul></nav><div class="cookie-banner">We use cookies.</div>
<p>Lima is <b>big</b>.<sup><a href="#n">1</a></sup><!-- no --></p><script>no()</script><h2>Cities</h2>
<ul><li>Lima<li>Cusco<li>Both lie in the south.</ul>
<table><tr><th>City<th>Country<tr><td>Quito[2]<td rowspan=2>Ecuador<tr><td><span hidden>x</span>Loja*</table>
<h2>References</h2><ol><li>Ames, B. (1999). Peru.</ol><footer>All rights reserved</footer>"""
MARKDOWN = """---\ntitle: Peru\n---\nLima is\n**big**.[^1]\n\n```\nno()\n```\n## Cities\n- Lima\n- [Cusco](x)
- Both lie in the south.\n\n| City | Country |\n|---|---|\n| Quito | Ecuador |\n| Loja | Ecuador |\n"""
WIKI = """{{Hatnote|a {{b}}}}[[File:a.jpg|thumb|A [[b]]]][[Lima, Peru|Lima]] is '''big'''.<ref>No</ref><ref name=a/>
== Cities ==\n* [[Lima]]\n* {{nowrap|Cusco}}\n* Both lie in the south.
{| class=x\n! City !! Country\n|-\n| Quito || rowspan="2" | Ecuador\n|-\n| Loja\n|}\n[[Category:Peru]]"""


def word():
    document, out = docx.Document(), io.BytesIO()
    document.core_properties.title = "Peru"
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_paragraph("Lima is ").add_run("big.")
    document.add_heading("Cities")
    for item in ("Lima", "Cusco", "Both lie in the south."):
        document.add_paragraph(item, "List Bullet")
    table = document.add_table(3, 2)
    table.cell(1, 1).merge(table.cell(2, 1))
    for at, text in enumerate(["City", "Country", "Quito", "Ecuador", "Loja"]):
        table.cell(*divmod(at, 2)).text = text
    document.save(out)
    return out.getvalue()


FILES = {
    "a.html": HTML,
    "a.md": MARKDOWN,
    "a.docx": word(),
    "a.xml": f"<mediawiki><page><title>Peru</title><revision><text>{escape(WIKI)}</text></revision></page></mediawiki>",
}


def tables(document):
    return [
        (table.caption, table.headers, [[document.text[start:end] for start, end in row] for row in table.rows])
        for table in document.tables
    ]


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_document(add, name):
    [document] = add(name, FILES[name])
    assert document.title == "Peru"
    assert document.text == (
        "Lima is big.\n\nCities\n\nLima\nCusco\n\nBoth lie in the south.\n\nQuito | Ecuador\nLoja | Ecuador"
    )
    assert tables(document) == [
        ("Cities", (), [["Lima"], ["Cusco"]]),
        ("Cities", ("City", "Country"), [["Quito", "Ecuador"], ["Loja", "Ecuador"]]),
    ]


def test_spaces_at_the_ends_of_lines_do_not_hide_front_matter(add):
    assert add("a.md", MARKDOWN.replace("\n", " \n")) == add("a.md", MARKDOWN)


def test_xhtml_may_close_a_script_in_its_own_tag(add):
    assert add("a.xhtml", '<html><head><title/><script src="a.js"/></head><p>It is here.</p>')[0].text == "It is here."


def test_nested_lists_and_lists_laid_out_in_a_table_are_lists(add):
    [document] = add("a.html", "<table><tr><td><ul><li>Peru<ul><li>Lima<li>Cusco</ul></ul><td><ul><li>Chile</table>")
    assert tables(document) == [("", (), [["Peru"]]), ("Peru", (), [["Lima"], ["Cusco"]]), ("", (), [["Chile"]])]


def test_headers_stack_and_banners_leave_the_table(add):
    markup = "<table><tr><th rowspan=2>City<th colspan=2>Size<tr><th>1990<th>2020<tr><td colspan=3>North"
    [document] = add("a.html", markup + "<tr><td>Lima<br>Callao<td>8<td>9</table>")
    assert tables(document) == [("", ("City", "Size 1990", "Size 2020"), [["Lima; Callao", "8", "9"]])]
    assert document.text.endswith("\n\nNorth")


def test_a_page_with_unclosed_tags_is_read_to_its_end(add):
    assert add("a.html", "<div class=sidebar><h1>Peru</h1>" + "<div>" * 3000 + "The end.")[0].text == "Peru\n\nThe end."


@pytest.mark.parametrize("name", ["docnav", "sub-nav", "navheader"])
def test_a_manual_loses_its_links_to_other_pages(add, name):
    [document] = add("a.html", f'<ul class="{name}"><li>Prev<li>Home<li>Next</ul><p class="naval">It is here.</p>')
    assert document.text == "It is here."

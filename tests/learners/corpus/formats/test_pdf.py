import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from learners.corpus.formats.pdf import _plain


def pdf(*pages, **options):
    """Each page is a list of (x, row, text), drawn in that order. An empty page is a picture."""
    canvas = Canvas(out := io.BytesIO(), **options)
    for page in pages:
        for x, row, text in page:
            canvas.drawString(x, 780 - 14 * row, text)
        if not page:
            canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 500, 700)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def column(*lines, x=50):
    return [(x, row, line) for row, line in enumerate(lines, 3)]


def test_hyphens_at_line_ends_go_unless_they_belong_to_the_word(add):
    [document] = add("a.pdf", pdf(column("Lima is the capi-", "tal of a well-", "known land, and IL-", "6 is not.")))
    assert document.text == "Lima is the capital of a well-known land, and IL-6 is not."


def test_ligatures_become_letters():
    assert _plain("e\ufb03cient \ufb02ow in km²") == "efficient flow in km²"


@pytest.mark.parametrize("drawn", ["by column", "across", "across, out of step"])
def test_two_columns_are_read_one_after_the_other(add, drawn):
    left = column(*(f"the left side goes on with {word}" for word in ("apples", "pears", "plums", "figs")))
    right = column(*(f"the right side goes on with {word}" for word in ("oak", "elm", "ash", "yew")), x=320)
    right = [(x, row + 0.6 * ("step" in drawn), text) for x, row, text in right]
    [document] = add("a.pdf", pdf(left + right if drawn == "by column" else sorted(left + right, key=lambda a: a[1])))
    assert document.text == " ".join(text for *_, text in left + right)


def test_furniture_goes_and_pages_keep_their_offsets(add):
    bodies = ["We went to Lima by the", "old road along the coast.", "Then we came home again."]
    pages = [[(50, 0, "Annual report"), *column(body), (280, 50, f"Page {n}")] for n, body in enumerate(bodies, 1)]
    [document] = add("a.pdf", pdf(*pages))
    assert document.text == "We went to Lima by the old road along the coast. Then we came home again."
    assert [document.text[at:][:3] for at in document.pages] == ["We ", "old", "The"]


def test_the_bibliography_goes_and_the_appendix_stays(add):
    cited = ["References", "Ames, B. (1999). A history of", "the Andes. Lima Press.", "Cole, D. Peru. Oxford, 2004."]
    [document] = add("a.pdf", pdf(column("Lima is old.", *cited, "Appendix A", "Cusco fell in 1533.")))
    assert document.text.split() == ["Lima", "is", "old.", "Appendix", "A", "Cusco", "fell", "in", "1533."]


def test_scans_and_passwords_are_named(add):
    text = column("Lima is the capital of Peru.")
    assert "scan" in add("a.pdf", pdf([], []))[0].reason
    assert add("a.pdf", pdf(text, []))[1].name == "a.pdf, page 2"
    assert "password" in add("a.pdf", pdf(text, encrypt="secret"))[0].reason

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import visitor
from tests.knowledge import learned, load

pytestmark = pytest.mark.django_db


def upload(content, name="my facts.csv", **options):
    load()
    sent = {"file": SimpleUploadedFile(name, content), **options}
    return visitor("admin").post("/imports/", sent, follow=True, headers={"Referer": "/imports/"}).text


def test_good_rows_are_imported_the_others_reported_and_all_can_be_taken_back():
    page = upload(b"subject,predicate,object\nLima,city,\nLima,near,Peru\n")
    assert learned()["Lima city"] == "approved"
    assert "<p>my facts.csv, line 3: Unknown predicate “near”" in page
    visitor("admin").post(re.search(r"/imports/\d+/undo/", page)[0])
    assert "Lima city" not in learned()


def test_a_list_of_names_becomes_a_categorys_seeds():
    upload(b"Lima\nOslo\n", "\u00e9" * 200 + ".txt", category="city", seeds="on")
    assert learned()["Oslo city"] == "seed"


def test_a_file_with_nothing_in_it_is_named_without_the_servers_folder():
    assert re.search(r">my facts.csv\b", upload(b"\n"))

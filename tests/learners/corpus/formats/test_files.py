import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest

from learners.corpus.document import Document
from learners.corpus.formats import Skipped, file, read, read_bytes, text

PROSE = "Lima is the capital of Peru, and São Paulo isn’t."


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def warc(url, status, content_type, body):
    block = f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2020-01-02T03:04:05Z\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_text_needs_no_extension_and_loses_its_nuls(add, encoding, pack):
    assert add("notes", pack(f"{PROSE}\0\r\n\r\nYes.\r\n".encode(encoding))) == [Document(f"{PROSE}\n\nYes.")]


def test_a_long_text_comes_in_parts_with_nothing_lost(add, monkeypatch):
    monkeypatch.setattr(text, "PART_CHARACTERS", 500)
    monkeypatch.setattr(file, "BLOCK_BYTES", 101)
    whole = "\n\n".join([PROSE] * 100)
    parts = add("book.txt", whole.replace("\n", "\r\n"))
    assert len(parts) > 5
    assert "\n\n".join(part.text for part in parts) == whole


def test_paged_text_loses_its_furniture(add):
    pages = [f"ACME report\n\nWe went to {city}.\n\nPage {n} of 3\n" for n, city in enumerate(["Lima", "Rome", "Oslo"])]
    [document] = add("report.txt", "\f".join(pages))
    assert document.text == "We went to Lima.\nWe went to Rome.\nWe went to Oslo.\n"
    assert document.pages == (0, 17, 34)


def test_one_bad_member_does_not_stop_the_rest(add):
    inner = gzip.compress(tarred({"b.txt": PROSE.encode()}))
    bad, good = add("a.zip", zipped({"bad.pdf": "%PDF-1.4 no", "__MACOSX/._x": "x", "in.tgz": inner}))
    assert (bad.name, good.text) == ("a.zip/bad.pdf", PROSE)
    assert "damaged" in bad.reason


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.gz", gzip.compress(b"".join(b'{"text": "It is number %d."}\n' % n for n in range(5000)))[:-2000]),
        ("a.tar", tarred({"a": PROSE.encode(), "b": PROSE.encode()})[:1024]),
        ("a.json", b'[{"text": "It is one."}, {"text": "It is two."}, {"te'),
        ("a.xml", b"<r><d><text>It is one.</text></d><d><text>It is two.</text></d><d><te"),
        ("a.warc", (warc("http://a.example/", "200 OK", "text/plain", PROSE.encode()) * 2)[:-20]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_truncated_file_gives_its_start_and_says_so(add, name, content):
    first, *_, last = add(name, content)
    assert isinstance(first, Document)
    assert "damaged" in last.reason


def test_bombs_and_deep_nesting_are_refused(add, monkeypatch):
    monkeypatch.setattr(file, "FREE_BYTES", 1000)
    bomb = b"a " * 1_000_000
    assert "times its size" in add("a.gz", gzip.compress(bomb))[0].reason
    refused, kept = add("a.zip", zipped({"bomb": bomb, "fine": PROSE}))
    assert ("times its size" in refused.reason, kept.text) == (True, PROSE)
    nested = PROSE.encode()
    for _ in range(10):
        nested = gzip.compress(nested)
    assert "layers deep" in add("b.gz", nested)[0].reason


def test_files_that_cannot_be_read_say_why(add, tmp_path):
    locked = bytearray(zipped({"a.txt": PROSE}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    assert "password" in add("a.zip", bytes(locked))[0].reason
    assert add("empty.txt", "") == [Skipped("empty.txt", "It is empty.")]
    assert "not in a format" in add("photo", random.Random(0).randbytes(5000))[0].reason
    assert "damaged" in add("a.docx", "not a zip")[0].reason
    assert "cannot be opened" in next(read(tmp_path / "gone")).reason


def test_a_response_is_read_by_its_type_and_charset():
    body = "<p>Łódź is a city.".encode("iso-8859-2")
    [document] = read_bytes(body, "http://a.example/x.php?y=a.pdf", "text/html; charset=ISO-8859-2")
    assert document == Document("Łódź is a city.", url="http://a.example/x.php?y=a.pdf")


def test_a_web_archive_gives_its_pages_and_counts_the_rest(add):
    page = warc("http://a.example/", "200 OK", "text/html", f"<p>{PROSE}".encode())
    missing = warc("http://a.example/x", "404 Not Found", "text/html", b"<p>Not here.")
    document, rest = add("a.warc.gz", gzip.compress(missing) + gzip.compress(page))
    assert document == Document(PROSE, date="2020-01-02", url="http://a.example/")
    assert rest.reason.endswith(": 1.")


def test_gzip_members_are_joined_and_padding_is_no_damage_but_a_wrong_checksum_is(add):
    first, second = gzip.compress(b"It is one. "), gzip.compress(b"It is two.")
    assert add("a.gz", first + second + bytes(20_000)) == [Document("It is one. It is two.")]
    assert "damaged" in add("b.gz", first + second[:-8] + bytes(8))[-1].reason

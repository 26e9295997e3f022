"""Bytes to text: UTF-16 where a byte-order mark says so, else UTF-8, else Windows-1252.

Statistical detectors are left out on purpose: on English with a few accents they mistake valid UTF-8 for a
Central European code page.
"""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from resiliparse.parse.encoding import bytes_to_str

UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)


def decode(data: bytes) -> str:
    """The text, without its byte-order mark. Never fails: a byte that means nothing becomes U+FFFD."""
    return bytes_to_str(data, "utf-16" if data.startswith(UTF16_MARKS) else "utf-8", errors="replace")

"""How pages and forms refer to claims and predicates. A row's id does not outlast an iteration, so none is used."""

from hashlib import blake2b
from typing import TypeVar
from urllib.parse import urlencode

import msgspec
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from kb.models import Predicate
from learners.errors import InputError
from learners.snapshot import Claim

LARGEST_TABLE = 100 << 20
"""Such a file is read into memory."""

T = TypeVar("T")


def token(reference: tuple[object, ...]) -> str:
    return msgspec.json.encode(reference).decode()


def parse(text: str, kind: type[T]) -> T:
    try:
        if "\\u0000" not in text:
            return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        pass
    raise InputError("The form was not complete. Reload the page and try again.")


def element_id(reference: tuple[object, ...]) -> str:
    """The same on every page, which lets a response update it wherever it is, and lets focus return to it."""
    return "c" + blake2b(token(reference).encode(), digest_size=6).hexdigest()


def claim_url(claim: Claim, page: str = "belief") -> str:
    return f"{reverse(page)}?{urlencode({key: value for key, value in claim._asdict().items() if value})}"


def predicate_or_404(name: str) -> Predicate:
    return get_object_or_404(Predicate.objects.live(), name=name)


def uploaded(request: HttpRequest) -> tuple[bytes, str]:
    """The content and name of a form's one file."""
    if not (file := request.FILES.get("file")):
        raise InputError("Choose a file first.")
    if (file.size or 0) > LARGEST_TABLE:
        raise InputError(f"{file.name} is larger than {LARGEST_TABLE >> 20} MB, the limit for this form.")
    return file.read(), file.name or "the file"

"""One shape for every error: `{"error": {"code", "message", "details"}}`."""

import logging
from collections.abc import Sequence
from http import HTTPStatus

from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import Schema
from ninja.errors import HttpError, ValidationError

from kb.verdicts import ConflictError
from learners.errors import InputError

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "wrong_method",
    409: "conflict",
    413: "too_large",
    500: "server_error",
}


class Detail(Schema):
    where: str
    message: str


class Problem(Schema):
    code: str
    message: str
    details: list[Detail]


class Error(Schema):
    error: Problem


def error(status: int, message: str, details: Sequence[Detail] = ()) -> HttpResponse:
    problem = Problem(code=CODES[status], message=message, details=list(details))
    return JsonResponse(Error(error=problem).model_dump(), status=status)


def answer(request: HttpRequest, raised: Exception | type[Exception]) -> HttpResponse:
    match raised:
        case ConflictError(conflicts=conflicts):
            details = [Detail(where=f"verdicts.{each.position}", message=str(each)) for each in conflicts]
            return error(409, "Nothing was recorded. To replace what this contradicts, send `replace`.", details)
        case ValidationError(errors=errors):
            details = [Detail(where=".".join(map(str, each["loc"][1:])), message=each["msg"]) for each in errors]
            return error(400, "; ".join(f"{each.where}: {each.message}" for each in details[:3]), details)
        case RequestDataTooBig() | HttpError(__cause__=RequestDataTooBig()):
            return error(413, "The request is too large.")
        case HttpError(status_code=status):
            response = error(status, str(raised))
            if status == HTTPStatus.UNAUTHORIZED:
                scheme = "Basic" if request.path.endswith(".atom") else "Bearer"
                response["WWW-Authenticate"] = f'{scheme} realm="NELL"'
            return response
        case Http404():
            return error(404, str(raised))
        case InputError() | BadRequest() | SuspiciousOperation() | MultiPartParserError():
            return error(400, str(raised))
    logging.getLogger(__name__).exception("%s %s failed", request.method, request.path)
    return error(500, "Something went wrong. The server's log has the details.")

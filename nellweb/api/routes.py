"""The API under /api/v1/, with its OpenAPI description and a page of docs that loads nothing from elsewhere."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import render
from django.urls import URLPattern, include, re_path
from django.utils.cache import patch_cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.renderers import BaseRenderer

from nellweb.api import beliefs, concepts, errors, feeds, learning, ontology, proposals, sources, training

DESCRIPTION = (
    "NELL's beliefs with their evidence, and the means to feed and correct it. Make a token at [/tokens/](/tokens/)."
)
DOCS_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
"""Swagger UI styles its elements inline."""


class Json(Parser, BaseRenderer):
    """Stricter than Python's own, which lets in NaN and halves of characters."""

    media_type = "application/json"

    def parse_body(self, request: HttpRequest) -> Any:
        return msgspec.json.decode(request.body)

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return msgspec.json.encode(data)


class Docs(Swagger):
    """From our own static files, where the library would turn to a CDN."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **arguments: Any) -> HttpResponse:
        options = msgspec.json.encode(self.settings | {"url": self.get_openapi_url(api, arguments)}).decode()
        return render(request, self.template, {"swagger_settings": options, "api": api})


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """With the one shape that errors have. The web server refuses a huge request before we see it."""
        schema = super().get_openapi_schema(**options)
        error = errors.Error.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= error.pop("$defs") | {"Error": error}
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = {"description": "An error", "content": content}
                operation["responses"]["431"] = {
                    "description": "An address of over 256 kB",
                    "content": {"text/plain": {}},
                }
        return schema


api = Api(
    title="NELL",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    parser=Json(),
    renderer=Json(),
    docs=Docs(),
)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, errors.answer)
for subject in (beliefs, concepts, feeds, ontology, proposals, training, sources, learning):
    api.add_router("", subject.router)


def _finished(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """What the library answers by itself gets our shape too."""

    @csrf_exempt
    @wraps(view)
    def finished(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response = view(request, **arguments)
        if isinstance(response, HttpResponseNotAllowed):
            allowed, response = response["Allow"], errors.error(405, f"This address takes {response['Allow']}.")
            response["Allow"] = allowed
        elif response.get("Content-Type", "").startswith("text/html"):
            response["Content-Security-Policy"] = DOCS_POLICY
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return finished


def _unknown(request: HttpRequest) -> HttpResponseBase:
    return errors.error(404, "The API has no such address. /api/v1/docs lists them.")


def _patterns() -> list[URLPattern]:
    ours = [each for each in api.urls[0] if isinstance(each, URLPattern)]
    for each in ours:
        each.callback = _finished(
            RedirectView.as_view(pattern_name="api:openapi-view") if each.name == "api-root" else each.callback
        )
    return [*ours, re_path("", _finished(_unknown))]


urlpatterns = [re_path("", include((_patterns(), "api")))]

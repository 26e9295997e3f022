"""Django's error pages, in the site's own look."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from nellweb.site.guard import problem


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "It is too large, or it names a host that is not in NELL_ALLOWED_HOSTS."
    return _bare(400, "NELL cannot take this request", text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "There is nothing here", "It may have been renamed or removed.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, "This form has expired", "Go back, reload the page and try again.")


def locked_out(request: HttpRequest, response: HttpResponse | None, credentials: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return problem(request, 429, "Too many attempts", f"Try again in {minutes} minutes.")


def crashed(request: HttpRequest) -> HttpResponse:
    return _bare(500, "Something went wrong", "The server's log has the details.")


def _bare(status: int, title: str, text: str) -> HttpResponse:
    """Without the request, whose session may be what failed."""
    return HttpResponse(render_to_string("problem.html", {"title": title, "text": text}), status=status)

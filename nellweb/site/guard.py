"""What stands before every page: a check of the visitor's role, and a plain message in place of a user's mistake."""

from collections.abc import Callable
from itertools import chain
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh, reswap
from django_htmx.middleware import HtmxDetails

from kb import access
from kb.access import Role
from learners.errors import InputError

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    htmx: HtmxDetails
    role: Role
    user: User


def page(route: str, view: View, needed: Role, name: str) -> URLPattern:
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        request.role = access.role_of(request.user)
        response = (
            _answer(request, view, arguments) if access.allows(request.role, needed) else _refuse(request, needed)
        )
        patch_cache_control(response, private=True, no_cache=True)
        patch_vary_headers(response, ["HX-Request"])
        return response

    return path(route, guarded, name=name)


def back(request: Request) -> HttpResponse:
    """To the page that sent the form."""
    referrer = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(referrer, {request.get_host()})
    return HttpResponseRedirect(referrer if ours else reverse("home"))


def problem(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "problem.html", {"title": title, "text": text}, status=status)


def _answer(request: Request, view: View, arguments: dict[str, Any]) -> HttpResponseBase:
    try:
        sent = chain([request.path], *(values for _, values in chain(request.GET.lists(), request.POST.lists())))
        if any("\0" in text for text in sent):
            raise InputError("The request has a NUL character in it.")
        return view(request, **arguments)
    except InputError as error:
        if request.htmx:
            return reswap(render(request, "parts/toast.html", {"message": error, "error": True, "oob": True}), "none")
        if request.method != "POST":
            return problem(request, 400, "That did not work", str(error))
        messages.error(request, str(error))
        return back(request)


def _refuse(request: Request, needed: Role) -> HttpResponse:
    if request.user.is_authenticated:
        return problem(request, 403, f"This is for {needed.label}s", "An admin can change your role.")
    if request.htmx:
        return HttpResponseClientRefresh()
    return redirect_to_login(request.get_full_path() if request.method == "GET" else "/", reverse("sign-in"))

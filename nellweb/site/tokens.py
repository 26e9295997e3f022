"""Making and revoking tokens for the API. A secret is shown once, in the response to the form that asked for it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from kb import tokens
from kb.access import Role
from nellweb.site.guard import Request
from nellweb.site.references import parse


@never_cache
@login_required(login_url="sign-in")
def manage(request: Request) -> HttpResponse:
    secret = ""
    if "revoke" in request.POST:
        tokens.revoke(parse(request.POST["revoke"], int), request.user)
        messages.success(request, "The token no longer works.")
        return redirect("tokens")
    if request.method == "POST":
        secret = tokens.create(
            request.user, request.POST.get("name", ""), tokens.role_named(request.POST.get("role", ""))
        )
    context = {
        "secret": secret,
        "tokens": [(token, tokens.role(token)) for token in tokens.managed_by(request.user)],
        "roles": [role.label for role in Role if Role.STRANGER < role <= request.role],
        "address": request.build_absolute_uri("/api/v1/"),
    }
    return render(request, "access/tokens.html", context)

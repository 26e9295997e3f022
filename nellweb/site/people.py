"""The admin's page: accounts, their roles, and whether strangers may browse."""

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kb import access
from kb.access import Role
from learners.errors import InputError
from nellweb.site.accounts import password_path
from nellweb.site.guard import Request

ROLES = {"viewer": Role.VIEWER, "trainer": Role.TRAINER, "admin": Role.ADMIN, "no access": Role.STRANGER}


class InviteForm(forms.Form):
    username = UsernameField(max_length=150, validators=[User.username_validator], strip=True)
    role = forms.ChoiceField(choices=[(name, name) for name, role in ROLES.items() if role], initial="trainer")


def people(request: Request) -> HttpResponse:
    """A link is shown once, in the response to the form that asked for it."""
    form, invited = InviteForm(request.POST if "username" in request.POST else None), None
    if form.is_valid():
        invited = access.invite(form.cleaned_data["username"], ROLES[form.cleaned_data["role"]])
        form = InviteForm()
    elif "link" in request.POST:
        invited = get_object_or_404(User, username=request.POST["link"], is_active=True)
    context = {
        "form": form,
        "people": [(user, access.role_of(user)) for user in User.objects.order_by("-is_active", "username")],
        "roles": ROLES,
        "invited": invited,
        "link": invited and request.build_absolute_uri(password_path(invited)),
        "public": access.browsing_is_public(),
    }
    return render(request, "access/people.html", context)


@require_POST
def set_role(request: Request, id: int) -> HttpResponse:
    user, name = get_object_or_404(User, pk=id), request.POST.get("role", "")
    if name not in ROLES:
        raise InputError(f"The roles are: {', '.join(ROLES)}.")
    access.set_role(user, ROLES[name])
    messages.success(request, f"The role of {user} is now: {name}.")
    return redirect("home" if user == request.user else "people")


@require_POST
def set_public(request: Request) -> HttpResponse:
    public = request.POST.get("public") == "yes"
    access.make_browsing_public(public)
    messages.success(request, "Anyone can browse now." if public else "Browsing needs a sign-in now.")
    return redirect("people")

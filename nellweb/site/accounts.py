"""Setting up the first admin, signing in and out, and passwords."""

from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.forms import BaseForm
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from kb import access
from kb.models import Predicate, Source
from nellweb.site.guard import Request, problem

BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}


def setup_path() -> str | None:
    token = access.setup_token()
    return token and reverse("setup", args=[token])


def password_path(user: User) -> str:
    return reverse("welcome", args=[user.pk, access.password_token(user)])


def setup(request: Request, token: str) -> HttpResponse:
    if not access.opens_setup(token):
        return _spent(request)
    form: UserCreationForm[User] = UserCreationForm(_sent(request))
    if form.is_valid():
        user = form.save(commit=False)
        access.create_first_admin(user)
        auth.login(request, user, BACKEND)
        has_only_text = Source.objects.exists() and not Predicate.objects.live().exists()
        return redirect("proposals" if has_only_text else "home")
    return _ask(request, form, "Welcome to NELL", "Create the admin's account. This link works once.", "Create account")


def welcome(request: Request, id: int, token: str) -> HttpResponse:
    if not (user := access.invited(id, token)):
        return _spent(request)
    form = SetPasswordForm(user, _sent(request))
    if form.is_valid():
        auth.login(request, form.save(), BACKEND)
        return redirect("home")
    return _ask(request, form, f"Welcome, {user}", "Choose your password. This link works once.", "Set password")


def sign_in(request: Request) -> HttpResponseBase:
    view = LoginView.as_view(
        template_name="access/sign_in.html",
        authentication_form=SignInForm,
        next_page="home",
        extra_context={"unclaimed": access.setup_token() is not None},
    )
    return view(request)


@require_POST
def sign_out(request: Request) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


def password(request: Request) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("sign-in")
    form = PasswordChangeForm(request.user, _sent(request))
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("home")
    return _ask(request, form, "Change your password", "This signs you out everywhere else.", "Change password")


def _sent(request: Request) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _ask(request: Request, form: BaseForm, title: str, text: str, action: str) -> HttpResponse:
    for name, field in form.fields.items():
        field.help_text = "At least 8 characters, and not a common one." if name.endswith("password1") else ""
        field.label = "The password again" if name.endswith("password2") else field.label
    return render(request, "access/form.html", {"form": form, "title": title, "text": text, "action": action})


def _spent(request: Request) -> HttpResponse:
    return problem(request, 404, "This link no longer works", "It was used or has expired. Ask an admin for another.")

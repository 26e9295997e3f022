"""Who is calling, and whether their role is enough."""

from base64 import b64decode

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from kb import access, tokens
from kb.access import Role


class Request(HttpRequest):
    auth: tokens.Caller


class Token(HttpBearer):
    """A token, or for reading, the site's own sign-in. No cookie ever changes anything, so none can be abused to."""

    def __init__(self, needed: Role) -> None:
        super().__init__()
        self.needed = needed

    def __call__(self, request: HttpRequest) -> tokens.Caller:
        if header := request.headers.get("Authorization"):
            caller = self.authenticate(request, _secret(header))
        elif self.needed <= Role.VIEWER and isinstance(request.user, User):
            caller = tokens.Caller(request.user, access.role_of(request.user))
        else:
            caller = tokens.Caller(None, Role.STRANGER)
        if access.allows(caller.role, self.needed):
            return caller
        if caller.user is None:
            raise HttpError(401, "Send a token, as `Authorization: Bearer TOKEN`. Make one at /tokens/.")
        raise HttpError(403, f"This is for {self.needed.label}s, and the token is a {caller.role.label}'s.")

    def authenticate(self, request: HttpRequest, token: str) -> tokens.Caller:
        if caller := tokens.caller(token):
            return caller
        raise HttpError(401, "The token is unknown, or has been revoked.")


VIEWER, TRAINER, ADMIN = Token(Role.VIEWER), Token(Role.TRAINER), Token(Role.ADMIN)


def user_of(request: Request) -> User:
    """Only a viewer's routes can have a caller with no account."""
    assert request.auth.user
    return request.auth.user


def _secret(header: str) -> str:
    """Feed readers know only Basic, so the token may also come as its password."""
    scheme, _, credentials = header.partition(" ")
    if scheme.lower() != "basic":
        return credentials.strip() if scheme.lower() == "bearer" else ""
    try:
        return b64decode(credentials).decode().partition(":")[2]
    except ValueError:
        return ""

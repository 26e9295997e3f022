"""Tokens for the API. A secret has 256 random bits, so a plain hash of it is as good as a slow one."""

import secrets
from hashlib import sha256
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from kb.access import Role, role_of
from kb.models import Token
from kb.ontology.definition import name_flaw, tidy
from learners.errors import InputError

PREFIX = "nell_"
"""So that people, and scanners for leaked secrets, know one when they see it."""
LONGEST_NAME = 100


class Caller(NamedTuple):
    user: User | None
    role: Role


def create(user: User, name: str, role: Role | None = None) -> str:
    """Returns the secret, which cannot be shown again. By default it may do all that its user may."""
    name, most = tidy(name), role_of(user)
    if not 0 < len(name) <= LONGEST_NAME or name_flaw(name):
        raise InputError(f"Give the token a name of up to {LONGEST_NAME} characters, such as what will use it.")
    if not most:
        raise InputError(f"{user} has no access.")
    if role and role > most:
        raise InputError(f"{user} is a {most.label}, so their token cannot be more than that.")
    secret = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(
        digest=_digest(secret), hint=secret[: len(PREFIX) + 4], name=name, user=user, role=role or most
    )
    return secret


def caller(secret: str) -> Caller | None:
    """None if no token has this secret, or its user has lost access."""
    token = Token.objects.select_related("user").filter(digest=_digest(secret)).first()
    return Caller(token.user, role(token)) if token and token.user.is_active else None


def role(token: Token) -> Role:
    return min(Role(token.role), role_of(token.user))


def role_named(name: str) -> Role:
    roles = {each.label: each for each in Role if each}
    if name.lower() not in roles:
        raise InputError(f"The roles are: {', '.join(roles)}.")
    return roles[name.lower()]


def managed_by(user: User | None) -> QuerySet[Token]:
    """Those that the user may see and revoke. An admin may all, as may the command line."""
    tokens = Token.objects.select_related("user").order_by("-pk")
    return tokens if user is None or role_of(user).administers else tokens.filter(user=user)


def revoke(id: int, user: User | None) -> None:
    if not managed_by(user).filter(pk=id).delete()[0]:
        raise InputError(f"There is no token with the number {id}.")


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()

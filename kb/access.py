"""Who may do what. Sign-up is closed: every account starts from a link that works once."""

from enum import IntEnum

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac

from kb.models import Preferences, State
from learners.errors import InputError


class Role(IntEnum):
    """Each can do all that the one before it can."""

    STRANGER = 0
    VIEWER = 1
    TRAINER = 2
    ADMIN = 3

    @property
    def label(self) -> str:
        return self.name.lower()

    @property
    def trains(self) -> bool:
        return self >= Role.TRAINER

    @property
    def administers(self) -> bool:
        return self >= Role.ADMIN


def role_of(user: User | AnonymousUser) -> Role:
    """A role is kept in the account's two flags, so asking costs no query."""
    if not user.is_active:
        return Role.STRANGER
    return Role.ADMIN if user.is_superuser else Role.TRAINER if user.is_staff else Role.VIEWER


def allows(role: Role, needed: Role) -> bool:
    return role >= needed or (needed == Role.VIEWER and browsing_is_public())


def browsing_is_public() -> bool:
    return Preferences.objects.filter(public=True).exists()


def make_browsing_public(public: bool) -> None:
    Preferences.objects.update_or_create(pk=1, defaults={"public": public})


def admins() -> QuerySet[User]:
    """Those who can sign in."""
    return User.objects.filter(is_active=True, is_superuser=True).exclude(password__startswith="!")


def set_role(user: User, role: Role) -> None:
    """A stranger's account stays, so that their verdicts keep their author."""
    with State.locked():
        if not role.administers and list(admins()) == [user]:
            raise InputError(f"{user} is the only admin. Make someone else an admin first.")
        user.is_active, user.is_staff, user.is_superuser = role > Role.STRANGER, role.trains, role.administers
        user.save()


def invite(username: str, role: Role) -> User:
    """An account that nobody can use until a `password_token` has set its password."""
    with State.locked():
        if User.objects.filter(username__iexact=username).exists():
            raise InputError(f"There is already an account called {username}.")
        return User.objects.create_user(username, is_staff=role.trains, is_superuser=role.administers)


def setup_token() -> str | None:
    """What lets its holder become the first admin, for as long as there is none."""
    return None if admins().exists() else salted_hmac("setup", "admin", algorithm="sha256").hexdigest()[:32]


def opens_setup(token: str) -> bool:
    expected = setup_token()
    return expected is not None and constant_time_compare(token, expected)


def create_first_admin(user: User) -> None:
    with State.locked():
        if admins().exists():
            raise InputError("Someone has just set up the admin with this link.")
        user.is_staff = user.is_superuser = True
        user.save()


def password_token(user: User) -> str:
    """Lets its holder choose this account's password, once, within three days."""
    return default_token_generator.make_token(user)


def invited(id: int, token: str) -> User | None:
    user = User.objects.filter(pk=id, is_active=True).first()
    return user if default_token_generator.check_token(user, token) else None

from typing import Annotated

import typer
from django.conf import settings

from learners.errors import InputError
from nellweb.management.base import NellCommand


class Command(NellCommand):
    help = "Print the one-time link that sets up the admin, or one that resets a password."

    def handle(
        self,
        username: Annotated[str, typer.Argument(help="Whose password to reset.")] = "",
        site: Annotated[str, typer.Option(help="The site's address.")] = settings.NELL_PUBLIC_URL
        or "http://127.0.0.1:8000",
    ) -> None:
        from django.contrib.auth.models import User

        from kb import access
        from nellweb.site.accounts import password_path, setup_path

        if user := User.objects.filter(username__iexact=username, is_active=True).first():
            path = password_path(user)
        elif not username and (first := setup_path()):
            path = first
        elif admins := ", ".join(map(str, access.admins())):
            raise InputError(f"Name an account, as in `nell invite NAME`. Admins ({admins}) add people in the site.")
        else:
            raise InputError("There are no accounts yet. `nell invite` prints the link that sets up the admin.")
        print(site.rstrip("/") + path)

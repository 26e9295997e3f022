from typing import Annotated

import typer
from django_typer.management import command

from learners.errors import InputError
from nellweb.management.base import NellCommand, say


class Command(NellCommand):
    help = "Make, list and revoke tokens for the API."

    @command()
    def create(
        self,
        user: Annotated[str, typer.Argument(help="Whose it is. An admin adds people in the site.")],
        name: Annotated[str, typer.Option(help="What will use it.")] = "command line",
        role: Annotated[str, typer.Option(help="viewer, trainer or admin. By default, the user's.")] = "",
    ) -> None:
        """Print a new token. It cannot be shown again."""
        from django.contrib.auth.models import User

        from kb import tokens

        if not (owner := User.objects.filter(username=user).first()):
            raise InputError(f"There is no account {user!r}. `nell invite` sets up the admin, who adds others.")
        print(tokens.create(owner, name, tokens.role_named(role) if role else None))

    @command(name="list")
    def list_all(self) -> None:
        """Print each token's number, start, user, role and name."""
        from kb import tokens

        for each in tokens.managed_by(None):
            print(each.pk, f"{each.hint}…", each.user, tokens.role(each).label, each.name, sep="\t")

    @command()
    def revoke(self, number: Annotated[int, typer.Argument(help="As `nell token list` gives it.")]) -> None:
        """End a token at once."""
        from kb import tokens

        tokens.revoke(number, None)
        say("Revoked.")

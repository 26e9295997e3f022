"""The one row of what an admin sets in the site."""

from django.db import models


class Preferences(models.Model):
    public = models.BooleanField(default=False, help_text="Whether strangers may do what a viewer can.")

    def __str__(self) -> str:
        return "public" if self.public else "private"

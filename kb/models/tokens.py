"""What lets a program use the API."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """The secret itself is never stored. Revoking a token deletes its row."""

    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12, help_text="How the secret starts, to tell tokens apart.")
    name = models.CharField(max_length=100)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.IntegerField(help_text="The most that it may do. It never does more than its user may.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

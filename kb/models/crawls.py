"""What the crawler remembers between requests. A page's outcome and text belong to the `File` at its URL."""

from django.db import models
from django.utils import timezone

from kb.models.sources import Source


class Page(models.Model):
    """A URL that a source has spent some of its budget on."""

    source = models.ForeignKey(Source, models.CASCADE, db_index=False, related_name="pages")
    url = models.TextField()
    form = models.CharField(max_length=8, default="page", help_text="A page, a feed, a sitemap, or an index of them.")
    parent = models.BigIntegerField(null=True, help_text="The page that led to it. Null at the source's own address.")
    depth = models.IntegerField(default=0)
    found = models.DateTimeField(default=timezone.now)

    wanted = models.BooleanField(default=True, help_text="Whether this visit has yet to ask for it.")
    landing = models.TextField(help_text="Where it was last found, after redirects.")
    hop = models.TextField(default="", help_text="Where this visit's redirects have led so far.")
    origin = models.TextField(help_text="Of the host to be asked next.")
    redirects = models.IntegerField(default=0, help_text="Followed in this visit.")
    tries = models.IntegerField(default=0, help_text="Made in this visit, and answered with a plea to come back.")
    failures = models.IntegerField(default=0, help_text="Visits running in which it could not be had.")

    etag = models.TextField(default="")
    modified = models.TextField(default="")
    stamp = models.CharField(max_length=64, default="", help_text="What its feed or sitemap said of its version.")
    links = models.JSONField(null=True, help_text="Those still to be followed, each with its stamp. Null if none.")
    merit = models.FloatField(default=0, help_text="The summed confidence of the beliefs that cite it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "url"], name="one_page")]
        indexes = [
            models.Index(fields=["source", "landing"], name="page_landing"),
            models.Index(fields=["source", "id"], condition=models.Q(wanted=True), name="page_wanted"),
        ]

    def __str__(self) -> str:
        return self.url


class Host(models.Model):
    """Shared by all sources and workers, so that together they ask no more of a site than one would."""

    origin = models.TextField(primary_key=True)
    robots = models.TextField(default="", help_text="Its robots.txt.")
    consulted = models.DateTimeField(null=True, help_text="When that was fetched.")
    ready = models.DateTimeField(default=timezone.now, db_index=True, help_text="It gets no request before then.")

    def __str__(self) -> str:
        return self.origin

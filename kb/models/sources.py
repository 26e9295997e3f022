"""Where text came from, and where it is kept. The text itself is in the corpus store."""

from django.db import models
from django.utils import timezone


class Source(models.Model):
    class Kind(models.TextChoices):
        PATH = "path"
        UPLOAD = "upload"
        WEB = "web"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PATH)
    location = models.TextField(unique=True, help_text="An absolute path or a URL.")
    name = models.TextField(help_text="What to show.")
    added = models.DateTimeField(default=timezone.now)
    fields = models.JSONField(default=dict, help_text="Which of a record's fields is its text, title or date.")
    every = models.IntegerField(null=True, help_text="Seconds between visits. 0 is never, and null the usual.")
    visited = models.DateTimeField(null=True, help_text="When the last visit began.")
    due = models.DateTimeField(null=True, db_index=True, help_text="When the next will. Null during one.")
    prune = models.BooleanField(default=False, help_text="Whether a deleted file takes its text with it.")
    crawl = models.BooleanField(default=False, help_text="Whether the links of pages are followed.")
    scope = models.TextField(default="", help_text="What a link must start with, if the user said.")
    budget = models.IntegerField(default=1000, help_text="The most pages. For a feed, the most new ones in a visit.")
    ranked = models.IntegerField(default=0, help_text="The iteration by whose beliefs its pages have their merit.")

    def __str__(self) -> str:
        return self.name


class File(models.Model):
    """One version of a file. The version before it is dropped once this one has been read."""

    class Outcome(models.TextChoices):
        PENDING = "pending"
        READ = "read"
        DUPLICATE = "duplicate"
        SKIPPED = "skipped"
        FAILED = "failed", "Failed: the work on it crashed or took too long"

    source = models.ForeignKey(Source, models.CASCADE, related_name="files")
    path = models.TextField(help_text="A URL, which for a file on disk starts with file:.")
    name = models.TextField(help_text="Its path within the source, or its URL.")
    size = models.BigIntegerField()
    version = models.CharField(max_length=64, help_text="Differs when the content may differ.")
    outcome = models.CharField(max_length=9, choices=Outcome, default=Outcome.PENDING, db_index=True)
    reason = models.TextField(default="")
    documents = models.IntegerField(null=True, help_text="How many it holds. Null until it has been parsed.")
    omissions = models.JSONField(default=list, help_text="The name, reason and choices of each skipped part.")
    fields = models.JSONField(default=dict, help_text="Those that it is read by. Its next version inherits them.")
    missing = models.BooleanField(default=False, help_text="Gone from its folder, though its text is kept.")

    class Meta:
        indexes = [models.Index(fields=["path"], name="file_path")]

    def __str__(self) -> str:
        return self.name


class Exclusion(models.Model):
    """What someone removed from a source, which later visits must not bring back."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="exclusions")
    what = models.TextField(help_text="A document's key, or a file's path.")

    def __str__(self) -> str:
        return self.what


class Shard(models.Model):
    """A live shard of the corpus store."""

    name = models.CharField(primary_key=True, max_length=100)
    words = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    key = models.CharField(primary_key=True, max_length=16)
    shard = models.ForeignKey(Shard, models.DO_NOTHING, db_constraint=False, related_name="documents")
    title = models.TextField(default="")
    words = models.IntegerField()
    hidden = models.BooleanField(default=False, help_text="Removed, and waiting for its shard to be rewritten.")

    class Meta:
        indexes = [models.Index(fields=["shard"], condition=models.Q(hidden=True), name="document_hidden")]

    def __str__(self) -> str:
        return self.title or self.key


class Occurrence(models.Model):
    """A document as one file has it."""

    file = models.ForeignKey(File, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="occurrences")
    position = models.IntegerField()
    document = models.ForeignKey(Document, models.DO_NOTHING, db_constraint=False, related_name="occurrences")
    first = models.BooleanField(help_text="Whether it brought the document into the corpus.")
    own_id = models.TextField(default="")
    date = models.TextField(default="")
    url = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "position"], name="one_occurrence")]

    def __str__(self) -> str:
        return self.document.title or self.name_of(self.file.name, self.own_id)

    @staticmethod
    def name_of(file: str, own_id: str) -> str:
        """What to call a document that has no title: its file, without the folders, and its place in that."""
        return ", ".join(filter(None, [file.rstrip("/").rpartition("/")[2], own_id]))

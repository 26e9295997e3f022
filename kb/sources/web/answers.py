"""What becomes of a page once its server has answered, or has failed to. All of it happens under the lock."""

from hashlib import blake2b

from kb.models import File, Page, Source, State
from kb.sources import removal, spool
from learners.web import urls
from learners.web.fetching import Response


def received(source: Source, page: Page, response: Response) -> File | None:
    """Returns the file to be read, unless the page has the bytes that it had."""
    page.etag, page.modified = (_validator(response, name) for name in ("ETag", "Last-Modified"))
    unchanged(source, page)
    version = blake2b(response.body, digest_size=16).hexdigest()
    old = source.files.filter(path=page.url).order_by("pk").last()
    if old and (old.version, old.fields) == (version, source.fields) and old.outcome != File.Outcome.FAILED:
        return None
    file = source.files.create(
        path=page.url, name=page.url, size=len(response.body), version=version, fields=source.fields
    )
    spool.save_download(file.pk, spool.Download(response.url, response.headers.get("Content-Type", ""), response.body))
    return file


def listed(state: State, source: Source, page: Page, response: Response) -> None:
    """A feed or a sitemap, which has links and no text."""
    page.etag, page.modified = (_validator(response, name) for name in ("ETag", "Last-Modified"))
    _drop_text(state, source, page)
    unchanged(source, page)


def unchanged(source: Source, page: Page) -> None:
    source.files.filter(path=page.url, version="").delete()
    page.failures = 0
    _done(page)


def unlisted(state: State, source: Source, page: Page) -> None:
    """The page is there, and its links may count, so it keeps its place."""
    page.failures = 0
    withdrawn(state, source, page, "It asks robots not to index it.")


def withdrawn(state: State, source: Source, page: Page, reason: str) -> None:
    """The site has taken the page down. Its text goes too."""
    _drop_text(state, source, page)
    page.etag = page.modified = ""
    missed(source, page, reason)


def missed(source: Source, page: Page, reason: str, outcome: str = File.Outcome.SKIPPED) -> None:
    """Whatever text it gave before stays. The reason stands beside that, as a file with no version."""
    said = {"outcome": outcome, "reason": reason.replace("\0", "")[:2000], "name": page.url, "size": 0, "documents": 0}
    source.files.update_or_create(path=page.url, version="", defaults=said)
    page.failures += 1
    _done(page)


def passed_over(page: Page) -> None:
    """Someone removed its document, or narrowed the scope."""
    _done(page)


def redirected(page: Page, target: str) -> None:
    page.hop, page.origin, page.redirects = target, urls.origin(target), page.redirects + 1
    page.save()


def _done(page: Page) -> None:
    """The next visit starts from the page's own address, since a redirect may not last."""
    page.wanted, page.hop, page.redirects, page.tries, page.origin = False, "", 0, 0, urls.origin(page.url)
    page.save()


def _drop_text(state: State, source: Source, page: Page) -> None:
    removal.drop_files(state, list(source.files.filter(path=page.url).exclude(version="").values_list("pk", flat=True)))


def _validator(response: Response, name: str) -> str:
    value = response.headers.get(name, "")
    return value if value.isprintable() and len(value) <= 500 else ""

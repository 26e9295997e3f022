"""A real browser: Debian's Chromium, driven by Playwright."""

import shutil

import pytest
from django.db import connections

from tests.servers import lack

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page(transactional_db, monkeypatch):
    """Fails the test on a script's error, or on anything that the content security policy refuses."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lack("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
    expect.set_options(timeout=20_000)
    faults = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        page = browser.new_page(reduced_motion="reduce")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
        connections.close_all()  # Under the event loop Django has other connections, which nothing else would close.
    assert faults == []

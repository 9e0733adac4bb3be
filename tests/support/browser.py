"""Chromium, and what a page does in it."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright


@dataclass
class Visit:
    page: Page
    requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@contextmanager
def chromium(width=1400, height=900):
    """A new page, with the addresses that it asks for and the errors that it logs."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    # No name resolves, so a page that tries to call out is seen to, and reaches nothing.
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=flags) as browser,
    ):
        visit = Visit(browser.new_page(viewport={"width": width, "height": height}))
        visit.page.set_default_timeout(120_000)
        visit.page.on("request", lambda request: visit.requests.append(request.url))
        visit.page.on("pageerror", lambda error: visit.errors.append(str(error)))
        visit.page.on("console", lambda line: line.type == "error" and visit.errors.append(line.text))
        yield visit


def open_report(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-ready]")

"""The `visit` fixture: a command's report, open in Debian's Chromium."""

import functools
import shutil

import pytest
from playwright.sync_api import sync_playwright

DESKTOP = {"width": 1280, "height": 720}


class Tab:
    """Notes as trouble whatever its page logs, throws, pops up, or asks for besides itself."""

    def __init__(self, browser, scripts):
        self.page = browser.new_page(offline=True, java_script_enabled=scripts)
        self.page.set_default_timeout(15_000)
        self.address, self.trouble = None, []
        for event in ("console", "pageerror", "dialog"):
            self.page.on(event, lambda what: self.trouble.append(str(what)))
        self.page.on("request", self.note_request)

    def note_request(self, request):
        if request.url != self.address:
            self.trouble.append(request.url)

    def open(self, path, viewport):
        self.address = path.as_uri()
        self.page.set_viewport_size(viewport)
        self.page.emulate_media(color_scheme="light", media="screen")
        self.page.goto(self.address)

    def take_trouble(self):
        self.page.title()  # events arrive only during a call
        trouble, self.trouble = self.trouble, []
        return trouble


@pytest.fixture(scope="package")
def tab():
    """tab(scripts) is always the same one, since a new tab takes longer than most tests."""
    path = shutil.which("chromium")
    assert path, "these tests need Chromium: run scripts/packages test"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield functools.cache(functools.partial(Tab, browser))
        browser.close()


@pytest.fixture
def visit(oddsmith, tab):
    """visit(line) gives the page, in place of the last, and the command's JSON."""
    used = set()

    def open_report(line, viewport=DESKTOP, scripts=True):
        result = oddsmith.json(f"{line} --report report.html")
        used.add(tab(scripts))
        tab(scripts).open(oddsmith.folder / "report.html", viewport)
        return tab(scripts).page, result

    yield open_report
    assert [trouble for one in used for trouble in one.take_trouble()] == []

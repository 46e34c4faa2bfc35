"""The `visit` fixture: a command's report, open in Debian's Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium")
    assert path, "these tests need Chromium: run scripts/packages test"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(oddsmith, browser):
    """visit(line) gives the page and the command's JSON. A test fails if a page logs, throws, opens
    a dialog or asks for anything but itself."""
    pages, trouble = [], []

    def open_report(line, **settings):
        result = oddsmith.json(f"{line} --report report.html")
        address = (oddsmith.folder / "report.html").as_uri()
        page = browser.new_page(offline=True, **settings)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(str(what)))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page, result

    yield open_report
    for page in pages:
        page.close()
    assert trouble == []

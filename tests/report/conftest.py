import itertools
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report, alone in its folder and offline. Any error in its script, or any request, fails the test."""
    contexts, faults, numbers = [], [], itertools.count()

    def open_report(html, **device):
        contexts.append(browser.new_context(offline=True, **device))
        tab, path = contexts[-1].new_page(), tmp_path / f"mailed-{next(numbers)}.html"
        tab.set_default_timeout(20_000)
        tab.on("pageerror", faults.append)
        tab.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    yield open_report
    for context in contexts:
        context.close()
    assert faults == []

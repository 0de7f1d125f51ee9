import os

import pytest

from tests.browser.driver import CHROMIUM, QUIET, Visitor, server


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        reason = "No chromium on PATH. Install it, or name a browser in EMDI_CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="session")
def address(browser):
    with server() as (address, _):
        yield address


@pytest.fixture
def visit(browser, address):
    """Opens a page in a new browser. No visit may show an exception, or ask another host for anything."""
    visitors = []

    def opened(path="", at=address, **context):
        visitors.append(Visitor(browser, at, **context))
        return visitors[-1].open(path)

    yield opened
    for visitor in visitors:
        assert visitor.page.get_by_test_id("stException").count() == 0
        assert [
            url for url in visitor.requests if not url.startswith((visitor.address, "data:", "blob:"))
        ] == []
        visitor.context.close()

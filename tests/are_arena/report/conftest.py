"""One browser for the report's tests. A console error, a network request or live markup fails any that uses it."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.report_pages import is_only_text
from tests.support.served_runs import served_run

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    return served_run(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="package")
def tab():
    """One tab serves every test, since opening one takes longer than most of them."""
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        page, problems = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
        yield page, problems


@pytest.fixture
def page(tab):
    page, problems = tab
    problems.clear()
    yield page
    assert is_only_text(page)
    assert problems == []

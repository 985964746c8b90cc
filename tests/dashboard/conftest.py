import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from stored_runs import configure

from qualitygate.dashboard.server import PageServer
from qualitygate.store import Store

expect.set_options(timeout=30_000)


@pytest.fixture
def server(home):
    server = PageServer(configure(home), Store(), 0)
    thread = threading.Thread(target=server.run)
    thread.start()
    yield server
    server.stop()
    thread.join()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740}, reduced_motion="reduce")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors

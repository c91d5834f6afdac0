"""Fixtures that drive the Chromium on PATH, and fail a test whose page complains or reaches out."""

import shutil
from urllib.parse import urlsplit

import pytest

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(90_000)  # the first analysis fills the caches
    faults = []

    def on_console(message):
        # Chromium logs every failed request, and some tests ask for one.
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def on_request(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            faults.append(f"outside request: {request.url}")

    page.on("console", on_console)
    page.on("request", on_request)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append("a dialog opened"), dialog.dismiss()))
    yield page
    page.close()
    assert faults == [], faults


def open_tab(page, title):
    page.locator(".tabs").get_by_role("button", name=title).click()


def saved(page, control):
    """The name and the content of the file that a control saves."""
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def download(page, label):
    page.locator(".downloads summary").click()
    return saved(page, page.locator(".downloads").get_by_role("button", name=label))[1]


def concept_names(page):
    return page.locator(".concept-name strong").all_text_contents()


def group_by(page, method, clusters=None):
    if not page.locator(".grouping[open]").count():
        page.locator(".grouping summary").click()
    page.get_by_role("radio", name=method).check()
    page.locator(".grouping summary", has_text=method).wait_for()
    if clusters:
        page.get_by_label("Clusters", exact=True).and_(page.locator("select")).select_option(
            str(clusters)
        )


def open_concept(page, place):
    concept = page.locator("details.concept").nth(place)
    if concept.get_attribute("open") is None:
        concept.locator("summary.concept-row").click()
    return concept


def rename_concept(page, place, name):
    open_concept(page, place).get_by_label("The concept's name").fill(name)
    page.keyboard.press("Enter")


def rename_first_concept(page, name):
    rename_concept(page, 0, name)


def choose_list(page, name):
    page.get_by_label("List", exact=True).select_option(name)
    page.locator(".lead", has_text=name).wait_for()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

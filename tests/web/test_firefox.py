"""The report and the app in Firefox, which Selenium drives through geckodriver."""

import io
import shutil

import pytest
from PIL import Image

from pathdistill.web import library
from tests.cases import P53_TARGETS
from tests.outputs import samples
from tests.web import slow_work
from tests.web.gestures import DROP_BESIDE, passing, workbook

# Firefox would otherwise call home as it starts.
QUIET = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.region.network.url": "",
}


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition):
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver.support.wait import WebDriverWait

        # The page may be drawn again between finding an element and asking about it.
        wait = WebDriverWait(self.driver, 90, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        """The visible elements, once there is one."""
        find = self.driver.find_elements
        return self.until(lambda: [e for e in find("css selector", selector) if e.is_displayed()])

    def press(self, text):
        self.until(lambda: [e for e in self.all("button") if e.text == text])[0].click()

    def saved(self, button, name):
        self.press(button)
        path = self.downloads / name
        self.until(
            lambda: path.exists() and path.stat().st_size and not any(self.downloads.glob("*.part"))
        )
        return path.read_bytes()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if not binary or not shutil.which("geckodriver"):
        pytest.skip("Firefox or geckodriver is not on PATH")
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    for name, value in (QUIET | saving).items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1200, 900)
        yield Firefox(driver, downloads)


def test_the_report_opens_searches_and_saves_figures(firefox, tmp_path):
    result = samples.directed()
    (tmp_path / "report.html").write_text(result.html(), "utf-8")
    firefox.driver.get((tmp_path / "report.html").as_uri())
    names = result.concepts.drop_duplicates(["list", "concept"])["concept_name"].tolist()
    assert [each.text for each in firefox.all(".concept-name strong")] == names

    assert (
        firefox.saved("SVG", "treated_directions.svg").decode() == result.figure("directions").svg
    )
    image = Image.open(io.BytesIO(firefox.saved("PNG", "treated_directions.png")))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.convert("L").getextrema()[0] < 100  # it is not blank
    assert firefox.saved("PDF", "treated_directions.pdf").startswith(b"%PDF")

    firefox.driver.switch_to.window(firefox.driver.window_handles[0])
    firefox.press("Pathways")
    firefox.all(".search")[0].send_keys("G42, G12")
    firefox.driver.refresh()
    assert sorted(each.text for each in firefox.all("tbody mark")) == ["G12", "G42"]


def test_a_new_name_reaches_the_comparison(firefox, tmp_path):
    result = samples.contrasts()
    (tmp_path / "report.html").write_text(result.html(), "utf-8")
    firefox.driver.get((tmp_path / "report.html").as_uri())
    firefox.press("Concepts")
    firefox.all("summary.concept-row")[0].click()
    field = firefox.all("[data-concept]")[0]
    field.clear()
    field.send_keys("Mine")
    firefox.press("Rename")
    assert firefox.all(".concept-name strong")[0].text == "Mine"
    firefox.press("Compare lists")
    expected = result.renamed({1: "Mine"}, "liver: up").results()
    assert firefox.all(".prose.results")[0].text.split(". ") == expected.split(". ")


def test_the_app_keeps_its_input_and_result_through_a_reload(firefox, client, tmp_path):
    (tmp_path / "sets.gmt").write_text("\t".join(["p53", "Targets of p53", *P53_TARGETS]))
    firefox.driver.get(str(client.base_url))
    firefox.all("#sources input")
    firefox.all("#genes")[0].send_keys(" ".join(P53_TARGETS))
    chooser = firefox.driver.find_element("css selector", "[data-files=gmt] input")
    chooser.send_keys(str(tmp_path / "sets.gmt"))
    firefox.all("#reading:not(.stale) .tag.matched")
    firefox.driver.refresh()
    firefox.all("#reading .tag.matched")
    firefox.press("Run the analysis")
    assert firefox.all("#report h1")[0].text.endswith("Targets of p53")
    firefox.driver.refresh()
    assert firefox.all("#report h1")[0].text.endswith("Targets of p53")
    firefox.press("Edit the input")
    assert firefox.all("#genes")[0].get_property("value").split() == list(P53_TARGETS)


@pytest.fixture
def app(firefox, client):
    firefox.driver.get(str(client.base_url))
    firefox.driver.execute_script("sessionStorage.clear()")
    firefox.driver.refresh()
    firefox.all("#sources input")
    firefox.driver.execute_script(
        "for (const d of document.querySelectorAll('details')) d.open = 1"
    )
    return firefox


def test_each_file_has_its_own_menus_even_after_an_error(app, tmp_path):
    from selenium.webdriver.support.select import Select

    def choose(file, option, value):
        [menu] = app.all(f"#reading:not(.stale) [data-file={file}] [data-option={option}]")
        Select(menu).select_by_visible_text(value)
        return app.all("#reading:not(.stale) > p")[0].text

    (tmp_path / "days.xlsx").write_bytes(workbook(early=passing(30, 10), late=passing(40, 20)))
    passing(30, 10).to_csv(tmp_path / "other.csv", index=False)
    Select(app.all("[name=ids]")[0]).select_by_value("as-is")
    (tmp_path / "sets.gmt").write_bytes(samples.gmt(samples.SETS).data)
    for field, name in [("gmt", "sets.gmt"), ("genes", "days.xlsx"), ("genes", "other.csv")]:
        chooser = app.driver.find_element("css selector", f"[data-files={field}] input")
        chooser.send_keys(str(tmp_path / name))
    assert choose("days", "sheet", "late").endswith("days (20 genes), other (10 genes)")
    assert choose("days", "p_column", "pvalue").endswith("days (40 genes), other (10 genes)")


def test_mending_dropping_going_back_and_undoing(app, monkeypatch):
    monkeypatch.setattr(library, "analyse", slow_work.analyse)
    [genes] = app.all("#genes")
    genes.send_keys("[\u201cP21\u201d, TP53, MDM2, BAX]")
    app.all("#reading:not(.stale) .mend")
    app.press("Use CDKN1A")
    app.until(lambda: genes.get_property("value") == "[\u201cCDKN1A\u201d, TP53, MDM2, BAX]")

    [seed] = app.all("[name=seed]")
    seed.send_keys(str(slow_work.ENDLESS))
    app.press("Run the analysis")
    app.until(lambda: app.all("#status")[0].text == "Thinking…")
    app.driver.back()
    app.until(lambda: "analysis" not in app.driver.current_url)
    app.all("#cancel")[0].click()
    app.until(lambda: app.all("#status")[0].text == "Cancelled.")

    seed.clear()
    app.press("Run the analysis")
    app.all("#report h1")
    app.driver.back()
    app.all("#background")
    assert app.driver.execute_script(f"return ({DROP_BESIDE})('background')")
    app.driver.forward()
    app.all("#report h1")
    app.press("Edit the input")
    assert app.all("#background")
    app.press("Undo: bring back the whole form")
    assert app.all("[data-files=background] .tag")[0].text.startswith("dropped.txt")

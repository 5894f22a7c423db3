import base64
import shutil
import subprocess

import pytest

from simbalance.reporting.document import Document, Table
from simbalance.reporting.files import write_report
from tests.reporting.chromium import CHROMIUM, browser
from tests.reporting.documents import of_compare
from tests.stats.synthetic import walk

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH to open a report in")

PHONE_WIDTH = 400
WIDTH = "document.documentElement.scrollWidth"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with browser(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def requests(tab):
    urls = [each["request"]["url"] for each in tab.seen("Network.requestWillBeSent")]
    return [url for url in urls if not url.startswith("data:")]


def complaints(tab):
    kinds = ("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled")
    return [each for kind in kinds for each in tab.seen(kind)]


def test_a_report_works_offline_on_a_phone(tab, tmp_path):
    awkward = "<img src=missing.png onerror=console.error(1)>" + "a_very_long_name" * 8
    document = of_compare(walk(300), walk(300, bonus=1, variant=awkward, folder=awkward))
    path = write_report(document, tmp_path)
    tab.open(path, PHONE_WIDTH)
    assert requests(tab) == [path.as_uri()]
    assert not complaints(tab)
    assert tab.evaluate(WIDTH) <= PHONE_WIDTH
    drawn = tab.evaluate("[...document.images].filter(i => i.naturalWidth && i.alt).length")
    assert drawn == len(document.figures)
    assert awkward in tab.evaluate("document.querySelector('h1').textContent")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext to read a printed page")
def test_what_is_folded_on_the_screen_is_printed(tab, tmp_path):
    table = Table(title="Numbers", columns=["Name"], rows=[["Tucked away"]])
    tab.open(write_report(Document(title="Title", basis=[], tables=[table]), tmp_path), 1280)
    assert "Tucked away" not in tab.evaluate("document.body.innerText")
    paper = base64.b64decode(tab.call("Page.printToPDF")["data"])
    text = subprocess.run(["pdftotext", "-", "-"], input=paper, capture_output=True, check=True)
    assert b"Tucked away" in text.stdout


def test_the_checks_above_can_fail(tab, tmp_path):
    path = tmp_path / "bad.html"
    path.write_text(
        '<meta name="viewport" content="width=device-width"><img src="missing.png">'
        '<div style="width: 900px">wide</div><script>console.error("oops")</script>'
    )
    tab.open(path, PHONE_WIDTH)
    assert (tmp_path / "missing.png").as_uri() in requests(tab)
    assert complaints(tab)
    assert tab.evaluate(WIDTH) > PHONE_WIDTH

"""`companion print`, and the PDF that a browser makes of it."""

import pdfplumber
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from companion.testing import Screen
from tests.support.cli import companion

MM = 72 / 25.4
OVERFLOWING = """[...document.querySelectorAll(".face")]
    .filter((face) => face.scrollHeight > face.clientHeight + 1 || face.scrollWidth > face.clientWidth + 1)
    .map((face) => face.textContent)"""


def printed(tmp_path, *words):
    run = companion("print", *words, "-o", file := tmp_path / "cards.html")
    assert run.code == 0, run.err
    return file


def soup_of(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


def test_paper_has_every_copy_with_the_face_that_a_phone_shows(banquet, start, tmp_path):
    banquet.with_name("dishes.csv").write_text("name,copies,points,text\n<b>Pie</b>,7,2,</style> & more\n")
    paper = soup_of(printed(tmp_path, banquet, "--set", "dishes.<b>Pie</b>.copies=10"))
    shown = Screen.board(start(banquet), "Ilse").soup.select_one(".face")
    shown.select_one(".copies").decompose()
    assert [face.decode_contents() for face in paper.select(".face")] == [shown.decode_contents()] * 10
    assert "For 2 to 4 players.Everyone serves" in paper.select_one(".rules").text


def test_the_console_prints_the_cards_of_the_game_in_play(banquet, start):
    console = Screen.console(start(banquet, **{"dishes.Swan.points": 41})).press("Print on Letter")
    html = console.page.outbox[-1]["html"]
    assert ("215.9mm 279.4mm" in html, html.count("<b>41</b>")) == (True, 3)
    assert not Screen.console(start("pig")).buttons("Print on")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["pig"], "Pig has no cards to print"),
        (["posy", "--paper", "a5"], "no paper called “a5”"),
        (["posy", "-o", "posy.py"], "an .html file"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, words, cause):
    before = list(tmp_path.iterdir())
    run = companion("print", *words)
    assert (run.code, cause in run.err, list(tmp_path.iterdir())) == (2, True, before)


@pytest.mark.browser
@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_the_pdf_has_poker_cards_between_its_cut_marks(banquet, tmp_path, browser, paper, size):
    Image.new("RGB", (300, 200), "teal").save(tmp_path / "pie.jpg")
    sheet = (
        f"name,copies,points,image,text\nPie,9,2,pie.jpg,{'Very filling. ' * 30}\nEel,1,3,,{'Wow ' * 240}\n"
    )
    banquet.with_name("dishes.csv").write_text(sheet)
    page = browser.new_page()
    page.goto(printed(tmp_path, banquet, "--paper", paper).as_uri())
    assert page.evaluate(OVERFLOWING) == []
    page.pdf(path=tmp_path / "cards.pdf", prefer_css_page_size=True)
    with pdfplumber.open(tmp_path / "cards.pdf") as pdf:
        first, _, rules = pdf.pages
        for each in pdf.pages:
            assert (each.width / MM, each.height / MM) == pytest.approx(size, abs=0.3)
        across = sorted({round(line["x0"] / MM, 1) for line in first.lines if line["width"] == 0})
        down = sorted({round(line["top"] / MM, 1) for line in first.lines if line["height"] == 0})
        assert across == pytest.approx([(size[0] - 189) / 2 + 63 * n for n in range(4)], abs=0.2)
        assert down == pytest.approx([(size[1] - 264) / 2 + 88 * n for n in range(4)], abs=0.2)
        corner = first.crop([across[0] * MM, down[0] * MM, across[1] * MM, down[1] * MM])
        assert (corner.extract_text().count("Pie"), len(corner.images), len(first.images)) == (1, 1, 9)
        assert "9 × Pie" in rules.extract_text()


@pytest.mark.browser
def test_reigns_deck_and_silvereyes_characters_fit_their_cards(tmp_path, browser):
    page = browser.new_page()
    for words, card in (
        (["reign"], "1. Paint the stag (Prestige +4, Legitimacy −8, Nobility −8)."),
        (["reign", "--tables", "family"], "Grandmother"),
        (["silvereye"], "Spade Sexton4For each scoring card, if it is a Spade: +12 base."),
    ):
        page.goto((file := printed(tmp_path, *words)).as_uri())
        assert (page.evaluate(OVERFLOWING), card in soup_of(file).text) == ([], True)

import io
import random

import pytest
from PIL import Image

from companion.core.errors import Refusal
from companion.evening.handouts import picture_word
from companion.saves import export
from tests.support.cli import companion


def picture(size=(300, 300), format="PNG"):
    file = io.BytesIO()
    Image.frombytes("L", size, random.Random(1).randbytes(size[0] * size[1])).save(file, format)
    return file.getvalue()


def readers(session):
    return [seat for seat in session.tokens() if session.log(seat, kinds=["handout"])]


def test_only_the_named_seats_are_told_and_not_who_else_was(session):
    session.do("join 'Wen, the Younger'")
    session.do(["tell", "ilse,Wen, the Younger", "The", "key=cursed."])
    assert readers(session) == ["Ilse", "Wen, the Younger"]
    assert session.log("Ilse")[-1].text == "From the GM: The key=cursed."
    assert session.log("Ilse")[-1].audience == ()
    session.do("tell public Dusk falls.")
    assert readers(session) == list(session.tokens())


def test_a_note_to_a_player_says_that_nobody_was_told(session):
    run = companion("do", session.path, "note", "to=Ilse", "Run!")
    assert "Nobody was told" in run.out
    assert "tell" in run.out
    assert "Run!" not in export(session, "Ilse")


def test_a_picture_is_stored_once_and_reaches_only_its_seats(session, tmp_path):
    (tmp_path / "map.txt").write_bytes(content := picture())
    before = session.path.stat().st_size
    for seat in ("Ilse", "Odile", "Ilse"):
        assert companion("do", session.path, "tell", seat, f"picture={tmp_path / 'map.txt'}").code == 0
    assert session.path.stat().st_size - before < 1.3 * len(content)
    key = session.log("Ilse")[-1].data["picture"]
    assert session.picture("Odile", key) == "data:image/png" + picture_word(content).partition("data:")[2]
    assert session.picture("Odile", key) in session.recaps.of("Odile").html()
    with pytest.raises(Refusal, match="No handout"):
        session.picture("Marlow", key)


def huge():
    file = io.BytesIO()
    Image.new("1", (6000, 5000)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            lambda: b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
            "not a whole PNG",
        ),
        (lambda: picture()[:5000], "not a whole PNG"),
        (lambda: picture(format="BMP"), "not a whole PNG"),
        (lambda: picture((1500, 1500)), "at most 2 MB"),
        (huge, "25 million pixels"),
    ],
)
def test_what_is_no_picture(session, content, cause):
    with pytest.raises(Refusal, match=cause):
        session.do(["tell", "Ilse", picture_word(content())])


@pytest.mark.parametrize(
    ("seat", "words", "cause"),
    [
        ("gm", "tell Ilse", "some text"),
        ("gm", "tell Ilse,Bo Hi", "no seat called “Bo”"),
        ("Ilse", "tell Odile Hi", "Only the GM"),
    ],
)
def test_who_cannot_be_told(session, seat, words, cause):
    with pytest.raises(Refusal, match=cause):
        session.do(words, seat=seat)

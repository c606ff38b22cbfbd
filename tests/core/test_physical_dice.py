import pytest

from companion.core.errors import Refusal
from tests.support.cli import companion


@pytest.mark.parametrize(
    ("expression", "dice", "total"),
    [
        ("d%", "00,0", 100),
        ("d100", "70,3", 73),
        ("d100", "00,5", 5),
        ("d100", "10,0", 10),
        ("d100", "70", 70),
        ("d100", "00", 100),
        ("2d10", "0,0", 20),
        ("2d100", "70,3,00,0", 173),
        ("2d100", "70,3", 73),
        ("d100*10+d6", "70,3", 703),
        ("d100*10+d6", "70,3,2", 732),
    ],
)
def test_dice_are_entered_as_thrown(session, expression, dice, total):
    run = companion("do", session.path, "--dice", dice, "roll", expression)
    assert (run.code, run.err, session.log()[-1].data["total"]) == (0, "", total)
    if dice != "00":
        faces = list(map(int, dice.split(",")))
        assert session.do(["roll", expression], dice=faces).events[0].data["total"] == total


@pytest.mark.parametrize(
    ("expression", "dice", "message"),
    [
        ("d6", "0", "d6 cannot show 0"),
        ("d{0..9}", "0", "cannot show 0"),
        ("d100", "70,3,4", "nothing used 4"),
        ("d100+2d6", "00,0", "Next is 2d6"),
    ],
)
def test_dice_that_fit_no_reading_are_refused(session, expression, dice, message):
    run = companion("do", session.path, "--dice", dice, "roll", expression)
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize(("dice", "drawn"), [("070,3", "3 (1d6) coins"), ("73", "Nothing")])
def test_dice_that_fit_two_readings_are_refused_with_a_spelling_for_each(session, dice, drawn):
    session.do(["shelf", "add", "d100 Loot\n1-70 1d6 coins\n71-100 Nothing"])
    before = session.revision
    run = companion("do", session.path, "--dice", "70,3", "draw", "Loot")
    assert (run.code, session.revision) == (2, before)
    assert "--dice 070,3 or 73" in run.err
    with pytest.raises(Refusal, match='dice="070,3" or "73"'):
        session.do("draw Loot", dice=[70, 3])
    assert drawn in session.preview("draw Loot", dice=dice).events[0].text
    assert drawn in companion("do", session.path, "--dice", dice, "draw", "Loot").out

"""The notation, dialects and presets on the command line."""

from tests.support.cli import companion

PROGRAM = 'let a = d2; let hand = draw(1, {"x": 1, "y": 2}); "hi" if a = 2 else "lo", count(hand, "y")'


def answer(*words):
    return companion(*words, "--json").json


def test_named_and_joint_results_have_no_mean():
    found = answer("odds", PROGRAM)
    chances = [("hi, 0", "1/6"), ("hi, 1", "1/3"), ("lo, 0", "1/6"), ("lo, 1", "1/3")]
    assert (list(found["outcomes"].items()), found["mean"], found["warnings"]) == (chances, None, [])
    assert answer("roll", PROGRAM)["rolls"][0]["total"] in found["outcomes"]


def test_a_dialect_takes_the_place_of_a_warning():
    assert len(answer("odds", "3d10>=8")["warnings"]) == 1
    found = answer("odds", "7d10>=8", "--dialect", "roll20")
    assert (found["mean"], found["warnings"]) == ("21/10", [])


def test_a_saved_preset_is_found_by_part_of_its_name():
    companion("presets", "--save", "Sneak attack", "(DICE)d6", "DICE=4")
    assert answer("presets")["presets"][-1]["name"] == "Sneak attack"
    assert answer("odds", "--preset", "sneak", "dice=2")["mean"] == 7


def test_a_program_takes_physical_dice(session):
    session.do(["roll", PROGRAM], dice=[2, 3])
    assert session.log("public")[-1].text.endswith("a: 1d2 [2]; hand: 1 of 3 cards [y] → hi, 1")

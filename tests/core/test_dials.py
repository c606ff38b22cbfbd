from fractions import Fraction

import pytest

from companion.core.dials import changed_dials, dials, settings_of, with_dials
from companion.core.errors import Refusal, TableError
from companion.core.files import table_files
from companion.play import catalog


def files_of(name):
    return table_files(catalog.game(name))


@pytest.mark.parametrize(
    ("game", "key", "text", "was", "now"),
    [
        ("gossip", "severity.severe", "5", 4, 5),
        ("gossip", "number.thresholds.3", "7", 6, 7),
        ("reign", "palace.glitter", "1.125", Fraction(1, 4), Fraction(9, 8)),
        ("reign", "furnishing.1.price", "30", 25, 30),
        ("reign", "start.meters.control.clergy", "20", 14, 20),
        ("reign", "supplier.merchant-grain.effects.control.merchants", "2", 6, 2),
        ("brokers", "specials.chance", "1/3", Fraction(1, 4), Fraction(1, 3)),
        ("brokers", "voting.enabled", "yes", False, True),
        ("brokers", "operative.speed", "slow", "fast", "slow"),
        ("brokers", "roles.noble.count", "6", 5, 6),
        ("silvereye", "run.first_target", "100", 200, 100),
    ],
)
def test_setting_a_dial_changes_that_alone_and_keeps_the_comments(game, key, text, was, now):
    before = files_of(game)
    after = with_dials(before, {key.upper(): text})
    assert changed_dials(before, after) == {key: (was, now)}
    catalog.game(game).load_tables(after)
    for name in before:
        lines = zip(before[name].splitlines(), after[name].splitlines(), strict=True)
        assert sum(old != new for old, new in lines) == (name == dials(before)[key].file)


def test_a_list_is_set_whole():
    after = with_dials(files_of("gossip"), {"number.thresholds": "[2, 4]"})
    assert changed_dials(files_of("gossip"), after) == {"number.thresholds.3": (6, None)}


def test_a_sheet_with_a_title_and_semicolons_has_the_same_dials():
    files = {"hands.csv": "My hands;;\n\nID;Name;Base\nH1;Pair;7\n"}
    assert changed_dials(files, with_dials(files, {"hands.H1.base": 9})) == {"hands.H1.base": (7, 9)}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"glitter": 1}, "Did you mean palace.glitter"),
        ({"palace.gliter": 1}, "Did you mean palace.glitter"),
        ({"palace.glitter": "lots"}, "palace.glitter: 'lots' is not a number"),
    ],
)
def test_a_slip_is_named(values, message):
    with pytest.raises(Refusal, match=message):
        with_dials(files_of("reign"), values)


def test_a_key_with_two_values_is_refused():
    with pytest.raises(Refusal, match="set twice"):
        settings_of(["goal=1", "goal=2"])


def test_setting_a_dial_keeps_to_the_limits_of_a_toml_file():
    with pytest.raises(TableError, match="a key at most 50 parts"):
        with_dials({"rules.toml": f"goal = 100\n{'a.' * 60}a = 1"}, {"goal": 40})

"""Piles, grids and tracks in a game's fields, and what each seat sees of them."""

from fractions import Fraction
from random import Random

import pytest

from companion import Cell, CompanionError, Grid, Pile, Refusal, Session, Track, export, outcomes, solve
from companion.analysis.bots.beliefs import sample_worlds
from companion.rules.packed_rules import observations, packed_rules
from companion.testing import GameContract
from tests.support.cli import companion


def test_a_pile_forgets_its_order_and_a_draw_has_exact_odds():
    pile = Pile(["b", "a"])
    pile += "ab"
    pile.add("a")
    assert (pile, hash(pile)) == (same := Pile(["a", "a", "ab", "b"]), hash(same))
    odds = outcomes(lambda chance: Pile(list("aab")).draw(chance, 2))
    assert dict(odds) == {Pile(["a", "a"]): Fraction(1, 3), Pile(["a", "b"]): Fraction(2, 3)}


def test_drawing_too_many_is_told_with_its_line(banquet):
    run = companion("new", banquet, "save", "--players", 4, "--set", "dishes.Pie.copies=0")
    assert "banquet.py, line 16: Draw 3 cards: there is no way to draw 3 from 2" in run.err


def test_a_grid_finds_lines_and_has_no_cells_past_its_edge():
    grid = Grid(3, 4)
    for cell in ((0, 3), (1, 2), (2, 1), (1, 1)):
        grid[cell] = 0
    assert [grid.run(cell) for cell in ((1, 2), (1, 1), (0, 0))] == [3, 2, 0]
    assert grid.neighbours((0, 0), diagonal=True) == [Cell(0, 1), Cell(1, 0), Cell(1, 1)]
    with pytest.raises(Refusal, match="is no"):
        grid[-1, 0]


def test_a_track_ends_or_loops():
    ends, loops = Track(5, ["a"]), Track(["Go", "Jail", "Park"], ["a"], loop=True)
    assert [ends.move("a", 9), ends.move("a", -9), loops.move("a", 4), loops.move("a", -2)] == [4, 0, 1, 2]


def test_noughts_and_crosses_on_a_grid_has_its_known_positions(written):
    game = written("""
        board: Grid = Grid(3, 3)
        @move(cell=lambda self, tables: self.board.empty())
        def mark(self, tables, chance, cell):
            self.board[cell] = self.turn
            self.over, self.turn = self.board.run(cell) == 3, 1 - self.turn
        def result(self, tables):
            if self.over or not self.board.empty():
                return [self.over * (1 if seat != self.turn else -1) for seat in (0, 1)]
        """)
    solution = solve(game)
    assert (solution.value, solution.states) == ([0, 0], 5478)


def test_a_card_or_a_seat_is_one_after_a_save_in_any_field(written, start):
    game = written("""
        one: str = ""
        maybe: Card | None = None
        row: list[str]
        pairs: list[tuple[Seat, Card]]
        counts: dict[str, int]
        piles: dict[str, Pile]
        board: Grid = Grid(1, 2)
        dealer: Seat = 1
        def setup(self, tables, chance):
            self.one = self.maybe = self.board[0, 1] = swan = tables.dishes["Swan"]
            self.row, self.pairs = [swan], [(1, swan)]
            self.counts, self.piles = {swan: 1}, {"a": Pile([swan])}
        @move
        def count(self, tables, chance):
            cards = [self.one, self.maybe, *self.row, self.pairs[0][1], *self.counts, *self.piles["a"]]
            total = sum(card.points for card in [*cards, self.board[0, 1]])
            return f"{total} for {self.dealer} and {self.pairs[0][0]}"
        """)
    with Session(start(game, "Ada", "Bo").path) as opened:
        assert opened.do("count").events[0].text == "Ada: Count — 35 for Bo and Bo."


def test_a_rule_cannot_change_a_card(written, start):
    game = written("""
        @move
        def spoil(self, tables, chance):
            tables.dishes["Swan"].points = 0
        """)
    with pytest.raises(CompanionError, match="a rule changes the points of Swan"):
        start(game).do("spoil")


def test_everyone_sees_the_size_of_a_pile_and_no_more(banquet, start):
    session = start(banquet)
    own = session.view()["hands"][0]
    assert (session.view("Ilse")["hands"], session.view("public")["hands"]) == ([own, 3], [3, 3])
    assert "Kitchen: 10 cards" in export(session, "Marlow")


def test_a_hidden_dict_of_piles_keeps_its_keys_secret(written, start):
    game = written("""
        caches: Hidden[dict[str, Pile]] = {"cellar": Pile(["Pie"])}
        stashes: Own[list[dict[str, Pile]]] = [{"attic": Pile(["Eel"])}, {}]
        @move
        def stop(self, tables, chance):
            self.over = True
        """)
    view = start(game).view("Marlow")
    assert (view["caches"], view["stashes"]) == (None, [None, {}])


def test_all_but_its_owner_see_a_mask_and_the_shared_screen_sees_none(start):
    session = start("masked_ball", "Ada", "Bo", "Cy")
    first, _, third = session.view()["mask"]
    assert (session.view("Bo")["mask"], session.view("public")["mask"]) == ([first, 1, third], [1, 1, 1])


def test_an_override_takes_cards_by_name(banquet, start):
    session = start(banquet)
    session.do("set hands.0 'swan, PIE, pie'")
    assert session.view()["hands"][0] == ["Pie", "Pie", "Swan"]
    with pytest.raises(Refusal, match=r"no card called “Swam”\. Did you mean Swan"):
        session.do("set kitchen Swam")


def test_a_draft_with_piles_is_solved_and_best_plays_it(banquet, start):
    banquet.write_text(
        banquet.read_text()
        .replace("chance, 3", "chance, 2")
        .replace(
            "return self.points", "return [self.points[0] - self.points[1], self.points[1] - self.points[0]]"
        )
    )
    assert solve(banquet).value[0] == pytest.approx(0, abs=1e-7)
    session = start(banquet)
    session.do("bot Ilse best"), session.do("bot Marlow search")
    assert session.view()["result"] is not None


def test_the_worlds_that_a_bot_imagines_agree_with_what_it_sees_and_hold_the_real_deck(start):
    session, luck = start("posy", "Ada", "Bo", "Cy"), Random(1)
    for seat in ("Ada", "Bo", "Cy"):
        session.do(luck.choice(session.options(seat)).words, seat=seat)
    at = session.position()
    machine = packed_rules(at.game).machine(at.tables, at.players)
    worlds = sample_worlds(machine, 0, observations(machine, 0, at.state.history()), luck)
    assert len(set(worlds)) > 10
    for world in worlds:
        state = machine.state(world)
        assert machine.seen(world, 0) == machine.seen(at.state.position, 0)
        assert sum([*state.hand, *state.posy], state.garden) == Pile(at.tables.flowers)


class TestMaskedBall(GameContract):
    game, steps = "masked_ball", 6


class TestPosy(GameContract):
    game, steps = "posy", 6


class TestBeacon(GameContract):
    game, steps = "beacon", 6


class TestHeron(GameContract):
    game, steps = "heron", 6


class TestWreckers(GameContract):
    game, steps = "wreckers", 9

"""Looking for mistakes in a game's file, for `companion check`."""

from random import Random

from companion.core.chance import SeededChance
from companion.core.files import load_tables
from companion.core.game import AnyGame
from companion.rules.giveaways import sealed_after
from companion.rules.machine import MAX_MOVES
from companion.rules.packed_rules import PackedRules
from companion.rules.replaying import check_steady

_GAMES, _MOVES = 200, 20_000


def check_by_playing(game: AnyGame) -> list[str]:
    """Play at random with the fewest and the most players. Raise at a mistake, and return any warnings."""
    if not (rules := game.capability(PackedRules)):
        return []
    tables, luck, made = load_tables(game), Random(0), set[str]()
    game.warnings(tables)  # It refuses a broken picture.
    counts, chance = rules.blueprint.rules.player_counts, SeededChance(0)
    for players in dict.fromkeys((counts[0], counts[-1])):
        machine, moves_made = rules.machine(tables, players), 0
        check_steady(machine)
        for _ in range(_GAMES):
            position, _ = machine.start(chance)
            sealed = False
            for _ in range(MAX_MOVES):
                machine.check_size(position)
                rules.codec.write(position)
                if machine.result(position) is not None:
                    break
                move = luck.choice(machine.moves(position))
                sealed = sealed_after(machine, position, move, sealed)
                position, _ = machine.play(position, move, chance)
                made.add(move.name)
                moves_made += 1
            else:
                raise machine.endless()
            machine.check_untouched()
            if moves_made > _MOVES:
                break
    unmade = [name for name, rule in rules.blueprint.moves.items() if rule.is_listed and name not in made]
    return [f"random play never made the move “{name}”." for name in unmade]

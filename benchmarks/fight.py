"""The odds of six goblins and a boss against six players, beside a bare loop with Python's `random`.

Ours includes reading the save's trackers and working out each roll's distribution. Each is timed in turn,
three times, in processor time, and the fastest counts.
"""

import random
import tempfile
import time
from pathlib import Path

from companion import Session
from companion.analysis.fight import Fight
from companion.core.sheets import parse_sheet

FIGHTS = 2000
TARGET_RATIO = 1.5
#: Whether it is a player, then HP, AC, the bonus of its attack, and the die and bonus of its damage.
PLAYER, GOBLIN, BOSS = (True, 12, 14, 5, 8, 2), (False, 7, 15, 4, 6, 2), (False, 21, 17, 4, 10, 2)


def bare_fight():
    order = sorted(map(list, [PLAYER] * 6 + [GOBLIN] * 6 + [BOSS]), key=lambda _: random.randint(1, 20))
    while True:
        for side, hp, _, attack, die, bonus in order:
            if not (enemies := [each for each in order if each[0] != side and each[1] > 0]):
                if hp > 0:
                    return side
            elif hp > 0 and random.randint(1, 20) + attack >= (target := random.choice(enemies))[2]:
                target[1] -= random.randint(1, die) + bonus


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    rows = "".join(f"P{number},12 of 12,14,d20+5,d8+2\n" for number in range(6))
    party = parse_sheet(f"player,HP,AC,Attack,Damage\n{rows}".encode(), "party.csv")
    with (
        tempfile.TemporaryDirectory() as folder,
        Session.create(Path(folder, "save"), "freeplay", players=party) as session,
    ):
        session.do("encounter add Ambush Goblin count=6 HP=7 AC=15 Attack=d20+4 Damage=d6+2 order=d20")
        session.do("encounter add Ambush Boss HP=21 AC=17 Attack=d20+4 Damage=d10+2 order=d20")
        at = session.position()
    ways = {
        "Bare": lambda: sum(bare_fight() for _ in range(FIGHTS)) / FIGHTS,
        "Companion": lambda: Fight(at.evening(), at.players, "Ambush").odds(FIGHTS).party_wins.rate,
    }
    seconds = {}
    for name, work in ways.items():
        wins, seconds[name] = min((timed(work) for _ in range(3)), key=lambda pair: pair[1])
        print(f"{name}: {seconds[name]:.2f} s for {FIGHTS:,} fights, of which the party won {wins:.1%}")
    print(f"Ratio {seconds['Companion'] / seconds['Bare']:.2f}, target {TARGET_RATIO}")


if __name__ == "__main__":
    main()

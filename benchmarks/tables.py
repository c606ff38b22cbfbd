"""Large and lopsided roll tables: `python benchmarks/tables.py`.

Each case is set beside an ordinary one in the same run. A refusal runs as a command of its own, so that its
time includes starting Python and its memory is its own.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import openpyxl
from openpyxl.xml.constants import SHEET_MAIN_NS

from companion import dice
from companion.core.errors import Refusal
from companion.saves import Session

MOST_SECONDS, MOST_MEGABYTES = 2, 300
#: Runs a command and reports on it. A child's peak memory starts at that of its parent, so this one is small.
WATCHER = """
import os, sys
output = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
child = os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ, file_actions=output)
_, status, used = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def workbook(rows: str, sheets: int = 1) -> bytes:
    book, plain, file = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for _ in range(sheets - 1):
        book.create_sheet()
    book.save(plain)
    sheet = f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>{rows}</sheetData></worksheet>'
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, sheet if "worksheets/" in name else source.read(name))
    return file.getvalue()


def long_table(rows: int, columns: int) -> str:
    """Within the limits on a file, so that it has to be read before it can be refused."""
    words = '<c t="inlineStr"><is><t>Wren</t></is></c>' * (columns - 1)
    return "".join(f"<row><c><v>{at}</v></c>{words}</row>" for at in range(1, rows + 1))


def odds_of(path: Path, data: bytes) -> list[float]:
    """The exit code, processor seconds and megabytes of `companion odds`."""
    path.write_bytes(data)
    command = [sys.executable, "-c", WATCHER, "-m", "companion", "odds", str(path)]
    return [float(word) for word in subprocess.check_output(command).split()]


def refusals(folder: Path) -> bool:
    cell = "<c><v>1</v></c>"
    _, usual, memory = odds_of(folder / "a.xlsx", workbook(f"<row>{cell}</row>" * 6))
    print(f"a six-row workbook: {usual:.2f} s, {memory:.0f} MB")
    cases = {
        "200 nearly empty sheets": workbook(f'<row r="20000">{cell}</row>', 200),
        "one huge row": workbook(f"<row>{cell * 1_900_000}</row>"),
        "one row of 500,000 cells": workbook(f"<row>{cell * 500_000}</row>"),
        "300,000 cells": workbook(f"<row>{cell * 15}</row>" * 20_000),
        "100,000 rows": workbook(f"<row>{cell}</row>" * 100_000),
        "3 sheets of 15,000 rows": workbook(f"<row>{cell * 3}</row>" * 15_000, 3),
        "one table of 19,000 rows and 10 columns": workbook(long_table(19_000, 10)),
        "the same with no numbers": workbook(long_table(19_000, 10).replace("<c><v>", '<c t="str"><v>No. ')),
        "one table of 1,500 rows and 120 columns": workbook(long_table(1500, 120)),
    }
    met = True
    for name, data in cases.items():
        code, seconds, megabytes = odds_of(folder / "a.xlsx", data)
        print(f"{name}: exit {code:.0f} in {seconds:.2f} s, {megabytes:.0f} MB: ratio {seconds / usual:.1f}")
        met &= code == 2 and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
    return met


def numbered(rows: int) -> str:
    return "\n".join(f"{at} Result {at * 7919}" for at in range(1, rows + 1))


def bytes_a_draw(folder: Path, rows: int) -> float:
    path = folder / f"{rows}.companion"
    with Session.create(path, "freeplay", seed=1) as session:
        session.do(["shelf", "add", numbered(rows), "name=Deck"])
        before = path.stat().st_size
        for _ in range(100):
            session.do("draw Deck replace=no")
        return (path.stat().st_size - before) / 100


def timed(action: Callable[[], object]) -> float:
    began = time.process_time()
    action()
    return time.process_time() - began


def a_rename(folder: Path, tables: int) -> float:
    """In milliseconds, on a shelf of so many tables of 40 rows."""
    with Session.create(folder / f"shelf-{tables}.companion", "freeplay", seed=1) as session:
        session.do(["shelf", "add", "\n\n".join(f"d40 T{at}\n{numbered(40)}" for at in range(tables))])
        renames = (partial(session.do, f"shelf rename T{at} New{at}") for at in range(15))
        return 1000 * median(map(timed, renames))


def whole_deck(rows: int) -> float:
    (table,) = dice.read_tables(numbered(rows))
    return timed(lambda: table.draw(rows, seed=1))


def nested_odds(count: int) -> float:
    """Each table doubles the results of the next. Past 20,000 of them, the list is refused."""
    text = "".join(f"d2 T{at}\n1 A [[T{at + 1}]]\n2 B [[T{at + 1}]]\n\n" for at in range(count))
    shelf = dice.read_tables(text)

    def list_all() -> None:
        for table in shelf:
            with suppress(Refusal):
                table.results()

    return timed(list_all)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        met = refusals(Path(folder))
        small, large = (bytes_a_draw(Path(folder), rows) for rows in (100, 10_000))
        few, many = (a_rename(Path(folder), tables) for tables in (30, 300))
    pairs = {
        "milliseconds to rename one of 30 and of 300 tables": (few, many, 2),
        "bytes a draw, from 100 and 10,000 rows": (small, large, 2),
        "seconds to draw 1,000 and 10,000 rows": (whole_deck(1000), whole_deck(10_000), 20),
        "seconds for the odds of 14 and 30 nested tables": (nested_odds(14), nested_odds(30), 3),
    }
    for name, (low, high, target) in pairs.items():
        print(f"{name}: {low:.2f}, {high:.2f}: ratio {high / low:.1f} (target at most {target})")
        met &= high / low <= target
    return not met


if __name__ == "__main__":
    sys.exit(main())

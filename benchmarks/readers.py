"""Small files that are as costly to read as we could make them: `python benchmarks/readers.py`.

Each must be read or refused within the limits of time and memory, by a command of its own. Its time includes
starting Python, and is set beside that of the same command on an ordinary file.
"""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.tables import MOST_MEGABYTES, MOST_SECONDS, WATCHER
from companion.saves import Session

#: What it is, the name of its file, and its content. The first of each kind is the ordinary one.
Case = tuple[str, str, str | bytes]


def markdown(cell: str, rows: int = 450) -> str:
    return f"|d{rows}|Result|\n|-|-|\n" + "".join(f"|{at}|{cell}|\n" for at in range(1, rows + 1))


def zipped(text: str, copies: int) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(copies):
            archive.writestr(f"{number}.md", text)
    return file.getvalue()


def tables() -> Iterator[Case]:
    yield "a table of six rows", "a.md", markdown("A heron", 6)
    for mark in ("[", "[a](", "*a*", "<b>", "[[a]]", "1d6 ", "roll on a "):
        yield (
            f"450 Markdown rows of 3,900 characters of “{mark}”",
            "a.md",
            markdown(mark * (3900 // len(mark))),
        )
    yield "50 such rows of “*a*”, too few to refuse at sight", "a.md", markdown("*a*" * 1300, 50)
    yield "59,000 items of a list", "a.md", "- a\n" * 59_000
    yield "1.8 MB of nested <table>", "a.md", ("<table><tr><td>" * 1200 + "\n") * 100
    yield "1.8 MB of an HTML tag that never ends", "a.md", "<table>\n" + ("<a b c " * 2500 + "\n") * 100
    yield "490,000 YAML values", "a.yaml", "- a\n" * 490_000
    yield "149,000 YAML values", "a.yaml", "- a\n" * 149_000
    yield "900,000 JSON values", "a.json", "[" + "1," * 900_000 + "1]"
    yield "480,000 Foundry results", "a.json", '{"results":[' + '"a",' * 480_000 + '"a"]}'
    yield "a CSV row of 900,000 cells", "a.csv", "a," * 900_000
    yield "a zip of 1,999 notes of “[a](”", "a.zip", zipped("[a](" * 1200, 1999)


def party(players: int, columns: int, cell: str) -> str:
    rows = [["player", *(f"Stat {at}" for at in range(columns))]]
    rows += ([f"Player {at}", *[cell] * columns] for at in range(players))
    return "\n".join(map(",".join, rows))


def parties() -> Iterator[Case]:
    yield "a party of four", "a.csv", party(4, 4, "3")
    yield "a party of 96 players and 99 columns", "a.csv", party(96, 99, "3")
    yield "the same, all dice", "a.csv", party(96, 99, "1d6+3")
    yield "a party of 19,000", "a.csv", party(19_000, 3, "3")
    yield "a party with cells of 100,000 characters", "a.csv", party(15, 1, "1/" * 50_000 + " x")


def picture(form: str, size: tuple[int, int], mode: str = "RGBA", **options: object) -> bytes:
    Image.new(mode, size).save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def pictures() -> Iterator[Case]:
    yield "a small picture", "a.png", picture("PNG", (40, 20))
    yield "a WebP of 25 million pixels", "a.webp", picture("WEBP", (5000, 5000), lossless=True)
    yield "a WebP of 10 million pixels", "a.webp", picture("WEBP", (5000, 2000), lossless=True)
    yield "a PNG of 25 million pixels", "a.png", picture("PNG", (5000, 5000))
    jpeg = picture("JPEG", (5000, 5000), "CMYK", progressive=True)
    yield "a progressive CMYK JPEG of 25 million pixels", "a.jpg", jpeg
    last_scan = jpeg[jpeg.rindex(b"\xff\xda") : -2]
    yield "the same with 1,000 more scans", "a.jpg", jpeg[:-2] + last_scan * 1000 + jpeg[-2:]


def measured(folder: Path, cases: Iterator[Case], words: list[str]) -> Iterator[bool]:
    usual = 0.0
    for what, name, content in cases:
        (path := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with tempfile.TemporaryDirectory(dir=folder) as place:
            Session.create(save := Path(place, "night.companion"), "freeplay").close()
            filled = [word.format(file=path, save=save) for word in words]
            command = [sys.executable, "-c", WATCHER, "-m", "companion", *filled]
            code, seconds, megabytes = map(float, subprocess.check_output(command).split())
        usual = usual or seconds
        outcome = {0: "read", 2: "refused"}.get(int(code), "FAILED")
        print(f"{what}: {outcome} in {seconds:.2f} s, {megabytes:.0f} MB: ratio {seconds / usual:.1f}")
        yield code in (0, 2) and seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES


def main() -> int:
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        met = [
            *measured(Path(home), tables(), ["odds", "{file}"]),
            *measured(Path(home), parties(), ["do", "{save}", "party", "{file}"]),
            *measured(Path(home), pictures(), ["do", "{save}", "tell", "public", "picture={file}"]),
        ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())

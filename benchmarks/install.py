"""The first run of start.py, beside a plain `pip install --editable .` in a new environment.

Each runs in a fresh copy of the checkout, with empty caches, until it has printed the odds of a die. Needs
git and the internet. Run: python benchmarks/install.py [ROUNDS]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
PYTHON = Path(".venv", "Scripts/python.exe" if os.name == "nt" else "bin/python")
TARGET = 0.5


def with_pip(folder):
    return [
        [sys.executable, "-m", "venv", ".venv"],
        [folder / PYTHON, "-m", "pip", "install", "--editable", "."],
        [folder / PYTHON, "-m", "companion", "odds", "d6"],
    ]


def with_start(folder):
    return [[sys.executable, "start.py", "odds", "d6"]]


def seconds_of(commands):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "a checkout")
        for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
        own = {
            name: str(Path(temporary, name)) for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "COMPANION_HOME")
        }
        began = time.perf_counter()
        for words in commands(folder):
            subprocess.run(words, cwd=folder, env=os.environ | own, capture_output=True, check=True)
        return time.perf_counter() - began


def main(rounds: int = 3) -> int:
    times = [(seconds_of(with_pip), seconds_of(with_start)) for _ in range(rounds)]
    pip, start = map(median, zip(*times, strict=True))
    print(f"pip {pip:.0f} s, start.py {start:.0f} s: ratio {start / pip:.2f} (target at most {TARGET})")
    return start / pip > TARGET


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

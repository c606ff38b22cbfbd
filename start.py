"""Run Companion from this folder with nothing but Python installed.

    python3 start.py [ARGUMENT...]        the same as `companion [ARGUMENT...]`
    python3 start.py test [ARGUMENT...]   the tests; the arguments go to pytest

The first run makes an environment in `.venv`. Later runs need no network.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Bring the environment up to date, unless it was made here from this very `pyproject.toml`."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr, flush=True)
    try:
        if not PYTHON.exists() or not list(PYTHON.parent.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=True)
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--editable", f".{extras}"], cwd=ROOT, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The environment could not be set up: {error}")
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> None:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 (this file is what an older Python meets first)
        sys.exit(f"Companion needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        # A notebook's cells must stay on one worker, in order.
        command = [str(PYTHON), "-m", "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:]]
    else:
        install("")
        command = [str(PYTHON), "-P", "-m", "companion", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    child = subprocess.Popen(command)
    try:
        sys.exit(child.wait())
    except KeyboardInterrupt:  # The child has had it too, and is tidying up.
        sys.exit(child.wait())


if __name__ == "__main__":
    main(sys.argv[1:])

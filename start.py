"""Run Companion from this folder with nothing but Python installed.

    python3 start.py [ARGUMENT...]        the same as `companion [ARGUMENT...]`
    python3 start.py test [ARGUMENT...]   the tests; the arguments go to pytest

The first run makes an environment in `.venv`, from wheels at the versions in `constraints.txt`. Later runs
need no network.
"""

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The name is relative because uv would split a path at its spaces.
PINNED_WHEELS = ["--only-binary=:all:", "--constraint=constraints.txt"]
PIP = ["pip", "install", "--disable-pip-version-check", *PINNED_WHEELS]
UV = ["uv", "pip", "install", "--system-certs", "--build-constraints=constraints.txt", *PINNED_WHEELS]

NO_ENVIRONMENT = """Python could not make an environment in {environment}: {error}
Move Companion to a folder that you can write to. On Debian and Ubuntu, install python3-venv."""
NO_LIBRARIES = """
Companion's libraries could not be installed. The lines above give the cause.
- If they speak of a connection, or the disk is full: mend that, and run the same command again.
- If no version or wheel matches: this is Python {version} for {system}. Install a 64-bit Python from 3.11 to
  3.15 (on Windows for ARM, 3.12 to 3.14), delete {environment}, and start again with that Python.
- On any other system, `pip install .` in an environment of your own builds what it lacks, with a compiler."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*module_and_arguments: str) -> bool:
    return subprocess.run([PYTHON, "-m", *module_and_arguments], cwd=ROOT, stdout=sys.stderr).returncode == 0


def install_libraries(extras: str) -> bool:
    """With uv, which is several times as fast as pip. But only pip reads pip's settings, such as a mirror."""
    project = ["--editable", f".{extras}"]
    say("2 of 4: fetching the installer")
    has_uv = succeeds(*PIP, "--quiet", "uv")
    say("3 of 4: fetching and installing the libraries")
    if not (has_uv and succeeds(*UV, f"--python={PYTHON}", *project)):
        say("Trying again with pip, which takes a few minutes.")
        if not succeeds(*PIP, "--no-compile", *project):
            return False
    say("4 of 4: preparing them for a quick start")
    # Their own tests are most of their code, and would take longer than all the rest of the install.
    words = [str(PYTHON), "-m", "compileall", "-qq", "-j0", r"-x[\\/](tests|debugpy)[\\/]", str(ENVIRONMENT)]
    # Its workers hang if Ctrl-C reaches them. In a group of their own, they finish within seconds.
    own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    subprocess.Popen(words, stdout=sys.stderr, start_new_session=True, creationflags=own_group).wait()
    return True


def install(extras: str) -> None:
    """Bring the environment up to date, unless it was made here from these very requirements."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(requirements + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Setting up {ENVIRONMENT}. This takes about a minute, once.\n1 of 4: making the environment")
    try:
        if not PYTHON.exists() or not list(PYTHON.parent.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt", clear=True)
        is_installed = install_libraries(extras)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(NO_ENVIRONMENT.format(environment=ENVIRONMENT, error=error))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")
    if not is_installed:
        version, system = platform.python_version(), sysconfig.get_platform()
        sys.exit(NO_LIBRARIES.format(version=version, system=system, environment=ENVIRONMENT))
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

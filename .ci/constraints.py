"""The versions that start.py installs. Run this with the Python in .venv, which has uv.

python .ci/constraints.py          checks that constraints.txt gives wheels for all that we claim
python .ci/constraints.py renew    writes it again, with the newest releases that do
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "constraints.txt"
HEADER = "# What start.py installs and CI tests. To renew it: .venv/bin/python .ci/constraints.py renew\n"
#: No release of NumPy has wheels for both ends of our range, so the newest Python has some pins of its own.
OLDER, NEWEST = ("3.11", "3.12", "3.13", "3.14"), "3.15"
PLATFORMS = {
    "x86_64-pc-windows-msvc": (*OLDER, NEWEST),
    "aarch64-pc-windows-msvc": ("3.12", "3.13", "3.14"),
    "x86_64-apple-darwin": (*OLDER, NEWEST),
    "aarch64-apple-darwin": (*OLDER, NEWEST),
    "x86_64-manylinux_2_28": (*OLDER, NEWEST),
    "aarch64-manylinux_2_28": (*OLDER, NEWEST),
}
TARGETS = [(platform, python) for platform, pythons in PLATFORMS.items() for python in pythons]
#: What installs Companion. Hatchling asks for the first as it makes an editable install.
BUILD_REQUIREMENTS = "editables\nuv"


def resolve(target, constraints="", preferred=""):
    """The version of each package for one platform and Python, from wheels alone."""
    platform, python = target
    with tempfile.TemporaryDirectory() as folder:
        limits, build, result = (Path(folder, name) for name in ("limits.txt", "build.txt", "result.txt"))
        limits.write_text(constraints)
        build.write_text(BUILD_REQUIREMENTS)
        result.write_text(preferred)  # uv keeps the versions in its output file where it can.
        words = [sys.executable, "-m", "uv", "pip", "compile", ROOT / "pyproject.toml", build]
        words += ["--extra=test", "--extra=browsers", "--only-binary=:all:"]
        words += ["--constraints", limits, "--python-platform", platform, "--python-version", python]
        words += ["--quiet", "--no-header", "--no-annotate", "--output-file", result]
        # Once the versions are known, what uv fetched for one target spares the index the rest.
        is_cached = constraints and subprocess.run([*words, "--offline"], capture_output=True).returncode == 0
        if not is_cached and subprocess.run(words).returncode:
            sys.exit(f"There is no set of wheels for Python {python} on {platform}.")
        return dict(line.split("==") for line in result.read_text().splitlines())


def resolve_all(targets, **options):
    first = resolve(targets[0], **options)  # Alone, to fill the cache.
    with ThreadPoolExecutor(4) as pool:
        return [first, *pool.map(partial(resolve, **options), targets[1:])]


def common_versions(targets, preferred=""):
    """Lower each package to the oldest version that any target takes, until they all take the same."""
    ceilings = {}
    while True:
        constraints = "\n".join(f"{name}<={version}" for name, version in ceilings.items())
        taken = {}
        for versions in resolve_all(targets, constraints=constraints, preferred=preferred):
            for name, version in versions.items():
                taken.setdefault(name, set()).add(version)
        lowest = {name: min(versions, key=Version) for name, versions in taken.items()}
        if all(len(versions) == 1 for versions in taken.values()):
            return lowest
        ceilings |= lowest


def renew():
    older = common_versions([target for target in TARGETS if target[1] != NEWEST])
    preferred = "\n".join(f"{name}=={version}" for name, version in older.items())
    newest = common_versions([target for target in TARGETS if target[1] == NEWEST], preferred)
    lines = []
    for name, version in sorted((newest | older).items()):
        if newest.get(name, version) == version:
            lines.append(f"{name}=={version}\n")
        else:
            lines.append(f'{name}=={version} ; python_version < "{NEWEST}"\n')
            lines.append(f'{name}=={newest[name]} ; python_version >= "{NEWEST}"\n')
    CONSTRAINTS.write_text(HEADER + "".join(lines))


def check():
    text = CONSTRAINTS.read_text()
    pinned = {Requirement(line).name for line in text.removeprefix(HEADER).splitlines()}
    for (platform, python), versions in zip(TARGETS, resolve_all(TARGETS, constraints=text), strict=True):
        if loose := sorted(versions.keys() - pinned):
            sys.exit(f"Python {python} on {platform} also needs {', '.join(loose)}. Renew constraints.txt.")
    print(f"constraints.txt gives wheels for all {len(TARGETS)} pairs of platform and Python.")


if __name__ == "__main__":
    if sys.argv[1:] == ["renew"]:
        renew()
    elif sys.argv[1:]:
        sys.exit(__doc__)
    check()

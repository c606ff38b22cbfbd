"""What start.py installs, and what it says when it cannot."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_the_constraints_are_names_and_versions_within_the_ranges():
    _header, *lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [
        line
        for line in lines
        if not re.fullmatch(r'[\w-]+==[\w.]+( ; python_version [<>=]+ "[\d.]+")?', line)
    ] == []
    pins = [line.split()[0].split("==") for line in lines]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"]):
        versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted


@pytest.mark.slow
def test_an_install_without_a_connection_says_what_to_do_and_is_tried_again(tmp_path):
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    offline = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "UV_OFFLINE": "1"}
    run = subprocess.run([sys.executable, tmp_path / "start.py"], env=offline, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "")
    assert "1 of 4" in run.stderr
    assert "run the same command again" in run.stderr
    assert "Traceback" not in run.stderr
    assert not list((tmp_path / ".venv").glob("installed*"))

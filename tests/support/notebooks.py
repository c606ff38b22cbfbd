"""Running a notebook's cells as a script, in a lab of the test's own."""

import json
import subprocess
import sys

from companion.server.lab import prepare

_RUNNER = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for source in json.load(sys.stdin):
    if not shell.run_cell(source).success:
        sys.exit(1)
"""


def cells(notebook, kind):
    found = json.loads(notebook.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in found if cell["cell_type"] == kind]


def run_in_lab(lab, folder, sources):
    """What the cells print. A cell that fails, fails the test."""
    prepare(lab)
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", _RUNNER],
        input=json.dumps(["import matplotlib; matplotlib.use('agg')", *sources]),
        cwd=lab / "notebooks" / folder,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-1000:]
    return done.stdout

"""The command line, run in this process."""

import contextlib
import io
import json
from dataclasses import dataclass

from companion.cli import main


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def companion(*words):
    out, err, code = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(word) for word in words])
        except SystemExit as exit:
            code = exit.code or 0
    return Run(code, out.getvalue(), err.getvalue())

"""One of the two servers that `serve` starts. A kernel would import any other main module again."""

import os
import sys
from functools import partial

from companion.server import launching

role, *arguments = sys.argv[1:]
# Our output is a pipe from which one line is read. Kernels would inherit it, fill it, and then block.
to_parent = os.fdopen(os.dup(sys.stdout.fileno()), "w")
os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
# Our input is a pipe on which a thread waits. On Windows, a library that looks at its standard input as it
# loads, as NumPy's do, would wait behind that thread for good.
from_parent = os.dup(sys.stdin.fileno())
os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
# Now, so that the kernels' imports are done while Voila is imported.
launching.warm_up(role)
# jsonschema does without this checker of addresses, whose import takes longer than all the rest of Voila's.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

from companion.server.voila_app import main  # noqa: E402

main(partial(print, "ready", file=to_parent, flush=True), from_parent, role, *arguments)

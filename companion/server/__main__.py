"""One of the two servers that `serve` starts. A forked kernel would import any other main module again."""

import os
import sys
from functools import partial

from companion.server import forking

role, *arguments = sys.argv[1:]
# Our output is a pipe from which one line is read. Kernels would inherit it, fill it, and then block.
to_parent = os.fdopen(os.dup(sys.stdout.fileno()), "w")
os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
# Now, so that the kernels' parent warms up while Voila is imported.
forking.warm_up(role)
# jsonschema does without this checker of addresses, whose import takes longer than all the rest of Voila's.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

from companion.server.voila_app import main  # noqa: E402

main(partial(print, "ready", file=to_parent, flush=True), role, *arguments)

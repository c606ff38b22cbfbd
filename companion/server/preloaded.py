"""Imported by the parent of forked kernels alone: the code that a page needs, and no data of any game."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

from companion.core.files import table_files
from companion.play import catalog
from companion.server.forking import ROLE_VARIABLE

_EVERY_PAGE = (
    "pdb",
    "filelock",
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "IPython.core.completerlib",
    "IPython.extensions.storemagic",
    "companion.widgets.entry",
    "companion.widgets.kit.surface",
)

# No page is debugged, and ipykernel does without a debugger that it cannot import.
sys.modules["debugpy"] = None  # type: ignore[assignment]
for module in _EVERY_PAGE:
    import_module(module)
if os.environ.get(ROLE_VARIABLE) == "player":
    import_module("companion.widgets.screens.board_frame")
    for name in catalog.PACKAGES:
        # One game that is broken must not keep the others from being served. Its own pages will say why.
        with suppress(Exception):
            game = catalog.game(name)
            catalog.module(name, "board")
            # The checks of tables and states are built on first use, which is then once for all kernels.
            game.load_tables(table_files(game, None))
            game.state_type.model_rebuild()
else:
    import_module("companion.widgets.screens.app")
# The collector writes to whatever it looks at, which would give each kernel a copy of the shared memory.
gc.freeze()

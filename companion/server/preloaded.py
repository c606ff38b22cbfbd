"""Imported by spare kernels and the parent of forked ones: the code of a page, and no data of any game."""

import gc
import os
from contextlib import suppress
from importlib import import_module

from companion.core.files import table_files
from companion.play import catalog
from companion.server.launching import ROLE_VARIABLE, do_without_debugger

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

do_without_debugger()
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

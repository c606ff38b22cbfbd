"""`errors.log` in the data folder, which every server and every page's kernel appends to."""

import logging
import re
from contextlib import suppress

from companion.core.files import data_folder

#: A fuller log becomes `errors.old.log`, in place of the one before.
LARGEST_LOG = 1_000_000
_SECRET = re.compile(r"\b[0-9a-f]{32}\b|(?<=seat=)[^\s&'\"]+")


class ErrorLog(logging.Handler):
    """Blanks links and the GM's key. It holds no file open, so that any process may set a full one aside."""

    def __init__(self, level: int = logging.NOTSET) -> None:
        super().__init__(level)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        path = data_folder() / "errors.log"
        # A failure to log has nowhere to be told: whatever a kernel prints reaches the browser.
        with suppress(Exception):
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(_SECRET.sub("(secret)", self.format(record)) + "\n")
            if path.stat().st_size > LARGEST_LOG:
                path.replace(path.with_name("errors.old.log"))

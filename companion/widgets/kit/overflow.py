"""What a page remembers and a browser has no room for, such as a picture, waits in the data folder."""

import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress

from companion.core.files import data_folder
from companion.core.writing import write_whole

#: A browser stores about five million characters for a site, and writes them all again at each key.
_LONGEST_IN_BROWSER = 100_000
#: Nobody says when a tab is closed for good, so what it left goes by age.
_KEPT_SECONDS = 30 * 24 * 3600
_FILE_NAME = re.compile(r"draft-[0-9a-f]{32}")


class Overflow:
    """The browser holds a file's name in place of the value. Nobody else can guess that name."""

    def __init__(self) -> None:
        self._folder = data_folder() / "drafts"
        self._files: dict[str, str] = {}

    def for_browser(self, key: str, value: str) -> str:
        if len(value) > _LONGEST_IN_BROWSER:
            name = self._files.setdefault(key, f"draft-{secrets.token_hex(16)}")
            with suppress(OSError):  # On a full disk the browser is the only place left.
                write_whole(self._folder / name, value.encode(errors="surrogatepass"), private=True)
                return name
        self.drop(key)
        return value

    def drop(self, key: str) -> None:
        if name := self._files.pop(key, None):
            with suppress(OSError):
                (self._folder / name).unlink()

    def from_browser(self, memory: Mapping[str, str]) -> dict[str, str]:
        self._files = {key: value for key, value in memory.items() if _FILE_NAME.fullmatch(value)}
        values = {key: value for key, value in memory.items() if key not in self._files}
        for key, name in self._files.items():
            with suppress(OSError, ValueError):
                values[key] = (self._folder / name).read_bytes().decode(errors="surrogatepass")
                (self._folder / name).touch()
        self._sweep()
        return values

    def _sweep(self) -> None:
        for path in self._folder.glob("draft-*"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                    path.unlink()

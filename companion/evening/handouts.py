"""Text and pictures from the GM. A handout is an entry in its readers' logs, so it follows them.

tell SEAT[,SEAT]... [TEXT] [picture=DATA]
"""

import base64
import io
import re
import warnings
from collections.abc import Sequence

from companion.core.commands import MAX_TEXT
from companion.core.errors import Refusal
from companion.core.events import PUBLIC, Event
from companion.core.faces import PICTURE_FORMATS
from companion.core.sheets import MAX_FILE_BYTES
from companion.evening.metadata import stripped
from companion.evening.model import Evening, seats_named
from companion.rules.declaring import move
from companion.rules.parameters import Rest

HANDOUT = "handout"
MAX_PIXELS = 25_000_000
_PICTURE = "picture=data:"
#: Pillow takes 16 bytes a pixel to decode a WebP. Of a larger one, it checks only the headers and the length.
_WEBP_PIXELS_DECODED = 10_000_000
#: Cameras and editors write about ten. Each is a pass over the whole picture, in a few bytes.
_MAX_JPEG_SCANS = 50


def picture_word(content: bytes) -> str:
    """The word that sends a file's content as the picture of a `tell`."""
    return f"{_PICTURE};base64,{base64.b64encode(content).decode()}"


def without_pictures(words: Sequence[str]) -> list[str]:
    """A command as a save records it. The picture itself is stored once, apart from any step."""
    return ["picture=…" if word.startswith(_PICTURE) else word for word in words]


@move(words=Rest())
def tell(evening: Evening, players: Sequence[str], words: Sequence[str]) -> list[Event]:
    seats, rest = seats_named(words, players)
    pictures = [word for word in rest if word.startswith(_PICTURE)]
    text = " ".join(word for word in rest if not word.startswith(_PICTURE)).strip()
    if not seats:
        raise Refusal("Say who is to be told: a player, several, or public.")
    if len(text) > MAX_TEXT or not (text or pictures):
        raise Refusal(f"A handout needs a picture or some text, of at most {MAX_TEXT} characters.")
    if len(pictures) > 1:
        raise Refusal("A handout holds one picture.")
    data = {"text": text, **({"picture": checked_picture(pictures[0])} if pictures else {})}
    heading = f"{'A picture from' if pictures else 'From'} the GM{', to everyone' if PUBLIC in seats else ''}"
    return [Event(f"{heading}: {text}" if text else f"{heading}.", frozenset(seats), HANDOUT, data)]


def without_metadata(address: str) -> str:
    """A stored picture as it may be shown. An earlier release stored all that the camera wrote."""
    head, _, encoded = address.partition(",")
    return f"{head},{base64.b64encode(stripped(base64.b64decode(encoded))).decode()}"


def checked_picture(word: str) -> str:
    """The picture without its metadata, as a data address whose type is what the content proved to be."""
    from PIL import Image, ImageOps

    encoded = re.sub(r"^[^,]*,", "", word, count=1)
    if len(encoded.rstrip("=")) * 3 // 4 > MAX_FILE_BYTES:
        raise Refusal(f"A picture is at most {MAX_FILE_BYTES // 10**6} MB.")
    too_large = Refusal(f"A picture has at most {MAX_PIXELS // 10**6} million pixels.")
    try:
        content = stripped(base64.b64decode(encoded, validate=True))
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=PICTURE_FORMATS) as image,
        ):
            pixels, kind = image.width * image.height, str(image.format).lower()
            if pixels > MAX_PIXELS:
                raise too_large
            if image.info.get("progressive") and content.count(b"\xff\xda\0") > _MAX_JPEG_SCANS:
                raise Refusal(f"A progressive JPEG has at most {_MAX_JPEG_SCANS} scans.")
            if kind != "webp" or pixels <= _WEBP_PIXELS_DECODED:
                image.draft(None, (1, 1))  # A JPEG is then read in full, but drawn small.
                image.load()
                # Browsers turn a JPEG or a PNG as its tag says, but not a WebP.
                if kind == "webp" and image.getexif() and not getattr(image, "is_animated", False):
                    turned, profile = io.BytesIO(), image.info.get("icc_profile")
                    ImageOps.exif_transpose(image).save(turned, kind, method=0, icc_profile=profile)
                    content = turned.getvalue()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refusal("This is not a whole PNG, JPEG, GIF or WebP picture.") from None
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"

"""Taking out of a picture all that does not draw it: place, time, camera, comments, thumbnails and trailers.

Each format is a run of blocks, of which only those known to draw are copied. Pillow could drop the rest only
by encoding the picture again, which blurs it, and takes minutes and gigabytes for some small animations.
Whether the picture is whole is not judged here.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

_ORIENTATION = 0x0112
_EXIF = b"Exif\0\0"
#: A JPEG marker, as opposed to padding, or an escape or a restart within a scan.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_JPEG_COLOURS = re.compile(rb"\xff\xe0\0\x10JFIF\0|\xff\xe2..ICC_PROFILE\0|\xff\xee\0\x0eAdobe", re.DOTALL)
_PNG_DRAWING = re.compile(rb"IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|iCCP|cICP|sBIT|acTL|fcTL|fdAT")
_WEBP_DRAWING = re.compile(rb"VP8[ LX]|ALPH|ANIM|ANMF|ICCP")
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04
#: An image, its timing and transparency, and the looping of an animation.
_GIF_DRAWING = (b",", b"!\xf9", b"!\xff\x0bNETSCAPE2.0")


def stripped(content: bytes) -> bytes:
    """The same pixels, colours and animation, the same way up. Another format gives nothing."""
    for opening, blocks in ((b"\xff\xd8", _jpeg), (b"\x89PNG", _png), (b"GIF8", _gif), (b"RIFF", _webp)):
        if content.startswith(opening):
            return b"".join(blocks(content))
    return b""


def _turn(exif: bytes) -> bytes:
    """Exif that says only which way up the picture is, or nothing if it is upright as it stands."""
    exif = exif.removeprefix(_EXIF)
    order = "<" if exif.startswith(b"II") else ">"
    with suppress(struct.error):
        (start,) = struct.unpack_from(f"{order}I", exif, 4)
        for index in range(*struct.unpack_from(f"{order}H", exif, start)):
            tag, value = struct.unpack_from(f"{order}H6xH", exif, start + 2 + 12 * index)
            if tag == _ORIENTATION and 2 <= value <= 8:
                return b"MM\0*" + struct.pack(">IHHHIH6x", 8, 1, _ORIENTATION, 3, 1, value)
    return b""


def _jpeg(content: bytes) -> Iterator[bytes]:
    yield content[:2]
    at = 2
    while (marker := _MARKER.search(content, at)) and marker[0] != b"\xff\xd9":
        at = marker.end() + int.from_bytes(content[marker.end() : marker.end() + 2])
        if marker[0] == b"\xff\xda":  # A scan's data goes on until the next marker.
            following = _MARKER.search(content, at)
            at = following.start() if following else len(content)
        segment = content[marker.start() : at]
        if marker[0] < b"\xff\xe0" or _JPEG_COLOURS.match(segment):
            yield segment
        elif segment.startswith(_EXIF, 4) and (turn := _turn(segment[4:])):
            yield b"\xff\xe1" + (2 + len(_EXIF + turn)).to_bytes(2) + _EXIF + turn
    if marker:
        yield marker[0]


def _png(content: bytes) -> Iterator[bytes]:
    yield content[:8]
    at, kind, profiles = 8, b"", count()
    while at < len(content) and kind != b"IEND":
        chunk = content[at : at + 12 + int.from_bytes(content[at : at + 4])]
        at, kind = at + len(chunk), chunk[4:8]
        if kind == b"iCCP" and next(profiles):  # There may be only one, and each would be unpacked.
            continue
        if _PNG_DRAWING.match(kind):
            yield chunk
        elif kind == b"eXIf" and (turn := _turn(chunk[8:])):
            yield len(turn).to_bytes(4) + kind + turn + zlib.crc32(kind + turn).to_bytes(4)


def _gif(content: bytes) -> Iterator[bytes]:
    def palette_size(flags_at: int) -> int:
        flags = int.from_bytes(content[flags_at : flags_at + 1])
        return 6 << (flags & 7) if flags & 0x80 else 0

    at = 13 + palette_size(10)
    yield content[:at]
    while at < len(content) and (opening := content[at : at + 1]) != b";":
        if opening not in b",!":  # Padding, which browsers pass over too.
            at += 1
            continue
        start = at
        at += 11 + palette_size(at + 9) if opening == b"," else 2
        while at < len(content) and content[at]:
            at += 1 + content[at]
        at += 1
        if content.startswith(_GIF_DRAWING, start):
            yield content[start:at]
    yield content[at : at + 1]


def _webp(content: bytes) -> Iterator[bytes]:
    body, turn = bytearray(), b""
    at, end = 12, min(len(content), 8 + int.from_bytes(content[4:8], "little"))
    while at < end:
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        chunk = content[at : at + 8 + size + size % 2]
        at += len(chunk)
        if _WEBP_DRAWING.match(chunk):
            body += chunk
        elif chunk.startswith(b"EXIF"):
            turn = _turn(chunk[8:])
    if body.startswith(b"VP8X") and body[8:]:
        body[8] &= ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)
        if turn:
            body[8] |= _WEBP_HAS_EXIF
            body += b"EXIF" + len(turn).to_bytes(4, "little") + turn
    yield b"RIFF" + (4 + len(body)).to_bytes(4, "little") + content[8:12] + body

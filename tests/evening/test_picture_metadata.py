"""A handout shows a picture, and tells nothing of where, when or with what it was taken."""

import base64
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps, ImageSequence, PngImagePlugin

from companion.core.errors import Refusal
from companion.evening import handouts
from companion.evening.handouts import checked_picture, picture_word

SECRET = b"12 Heron Lane"
KINDS = {
    "JPEG": ("JPEG", 1, {}),
    "progressive JPEG": ("JPEG", 1, {"progressive": True}),
    "a phone's two JPEGs in one": ("MPO", 2, {}),
    "PNG": ("PNG", 1, {}),
    "animated PNG": ("PNG", 3, {}),
    "GIF": ("GIF", 1, {}),
    "animated GIF": ("GIF", 3, {}),
    "WebP": ("WEBP", 1, {}),
    "animated WebP": ("WEBP", 3, {"lossless": True}),
}


def photograph(kind, orientation=6):
    form, count, options = KINDS[kind]
    frames = [Image.new("RGBA", (40, 20), (80 * number, 90, 200, 255)) for number in range(count)]
    for frame in frames:
        frame.paste((255, 0, 0, 0), (0, 0, 9, 9))
    first, *others = (frame.convert("RGB") if form in ("JPEG", "MPO") else frame for frame in frames)
    exif, notes, file = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif.update({ExifTags.Base.Orientation: orientation, ExifTags.Base.Model: SECRET.decode()})
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 7.0)}
    notes.add_text("Place", SECRET.decode())
    notes.add_text("Packed", SECRET.decode(), zip=True)
    if others:
        options = options | {"save_all": True, "append_images": others, "duration": 70, "loop": 3}
    first.save(file, form, exif=exif, xmp=SECRET, comment=SECRET, pnginfo=notes, **options)
    return file.getvalue() + SECRET  # Some phones add a film, or their own notes, after the end.


def content(address):
    return base64.b64decode(address.partition(",")[2])


def seen(picture):
    with Image.open(io.BytesIO(picture)) as image:
        if image.format in ("JPEG", "MPO"):
            return [(ImageOps.exif_transpose(image).tobytes(), None, None)]
        frames = map(ImageOps.exif_transpose, ImageSequence.Iterator(image))
        return [(f.convert("RGBA").tobytes(), f.info.get("duration"), f.info.get("loop")) for f in frames]


def assert_only_the_picture(shown, original):
    assert SECRET not in shown
    with Image.open(io.BytesIO(shown)) as image:
        image.load()
        assert set(image.getexif()) <= {ExifTags.Base.Orientation}
        assert SECRET.decode() not in str(image.info)
    assert seen(shown) == seen(original)


@pytest.mark.parametrize(
    ("kind", "orientation"),
    [(kind, way) for kind in KINDS for way in (1, 3, 6) if kind != "WebP" or way == 1],
)
def test_only_the_picture_is_kept_upright_moving_and_clear(kind, orientation):
    original = photograph(kind, orientation)
    address = checked_picture(picture_word(original))
    assert_only_the_picture(content(address), original)
    assert handouts.without_metadata(address) == address


def test_a_webp_is_turned_upright_as_browsers_ignore_its_tag():
    shown = content(checked_picture(picture_word(photograph("WebP", orientation=6))))
    with Image.open(io.BytesIO(shown)) as image:
        assert (image.size, dict(image.getexif()), SECRET in shown) == ((20, 40), {}, False)
        assert [image.getpixel((x, 2))[3] for x in (2, 17)] == [255, 0]


def test_a_picture_that_was_stored_whole_is_stripped_for_players_and_recaps(session, monkeypatch):
    original = photograph("JPEG")
    with monkeypatch.context() as released:
        released.setattr(handouts, "stripped", bytes)
        session.do(["tell", "public", picture_word(original)])
    address = session.picture("Ilse", session.log("Ilse")[-1].data["picture"])
    assert_only_the_picture(content(address), original)
    assert address in session.recaps.of("public").html()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WebP"])
@given(st.data())
def test_a_damaged_picture_is_refused_or_taken(kind, data):
    picture = bytearray(photograph(kind))
    picture[data.draw(st.integers(0, len(picture) - 1))] = data.draw(st.integers(0, 255))
    try:
        address = checked_picture(picture_word(bytes(picture[: data.draw(st.integers(0, 2 * len(picture)))])))
    except Refusal as refusal:
        address = str(refusal)
    assert address.startswith(("data:image/", "This is not a whole", "A picture has at most"))


def test_a_large_webp_that_is_cut_short_is_refused():
    Image.new("L", (4000, 3000)).save(file := io.BytesIO(), "WEBP", lossless=True, method=0)
    assert checked_picture(picture_word(file.getvalue())).startswith("data:image/webp")
    with pytest.raises(Refusal, match="not a whole"):
        checked_picture(picture_word(file.getvalue()[:-4]))

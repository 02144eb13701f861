"""Pictures as PNG files for the library, and its colours in the form of the sample."""

import io
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from PIL import Image

from ._errors import bad_input
from ._scale import FULL, WIDEN, Array, Scale

Picture: TypeAlias = Array | Image.Image

_PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")
_NUMBER_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")
_PLAIN_MODES = ("1", "L", "LA", "RGB", "RGBA", *_NUMBER_MODES)
"""Those whose array is grey or RGB, with any alpha last."""
_PNG_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
"""By the number of channels."""


@dataclass(frozen=True, eq=False)
class PictureForm:
    """What the sample pictures were like."""

    scale: Scale
    is_grey: bool
    has_alpha: bool
    images: Sequence[Image.Image] = ()
    """The samples that are PIL images in the mode of the first."""

    @staticmethod
    def of(samples: Sequence[Picture]) -> "PictureForm":
        first, arrays = samples[0], [channels_of(sample) for sample in samples]
        alike = [array.compressed() for array in arrays if _is_alike(array, arrays[0])]
        count = arrays[0].shape[2]
        scale = Scale.of(np.concatenate(alike), count < 3)
        if not isinstance(first, Image.Image):
            return PictureForm(scale, count < 3, count in (2, 4))
        images = [it.copy() for it in samples if isinstance(it, Image.Image)]
        images = [it for it in images if it.mode == first.mode]
        return PictureForm(scale, count < 3, first.has_transparency_data, images)

    @staticmethod
    def of_file(colors: Array) -> "PictureForm":
        """For a sample that only the library has read: RGB of 8 bits, unless colours need 16."""
        if not (colors % WIDEN).any():
            return PictureForm(Scale(0, 255, WIDEN, np.empty(0, np.uint8)), False, False)
        return PictureForm(Scale(0, FULL, 1, np.empty(0, np.uint16)), _is_grey(colors), False)

    def array(self, rgba: Array, colors: Array) -> Array:
        """`rgba` has 16 bits a channel, or 8 for a sample of 8. `colors` decide the channels."""
        kept = [0] if self.is_grey and _is_grey(colors) else [0, 1, 2]
        if self.has_alpha or (colors[..., 3] != FULL).any():
            kept.append(3)
        channels = rgba.take(0 if kept == [0] else kept, axis=2)
        return np.asarray(channels) if rgba.dtype == np.uint8 else self.scale.decode(channels)

    def image(self, rgba: Array) -> Image.Image | None:
        """In the mode of the sample, if it has one that can hold these pixels."""
        size = (rgba.shape[1], rgba.shape[0])
        if self.images and self.images[0].mode not in _PLAIN_MODES:
            return self._looked_up(np.rint(rgba / WIDEN).astype(np.uint8))
        if not self.images and not self.is_grey:
            return None
        array = self.array(rgba, rgba)
        if array.ndim == 2 and self.images and self.images[0].mode in _NUMBER_MODES:
            mode, dtype = self.images[0].mode, np.asarray(self.images[0]).dtype
            return Image.frombytes(mode, size, array.astype(dtype).tobytes())
        return Image.fromarray(array) if array.ndim == 2 or array.dtype == np.uint8 else None

    def _looked_up(self, rgba: Array) -> Image.Image | None:
        """Takes each pixel from the samples, since converting back would change its numbers."""
        first = self.images[0]
        images = [it for it in self.images if it.getpalette() == first.getpalette()]
        known = np.concatenate([_keys(np.asarray(_converted(it))) for it in images])
        stored = np.frombuffer(b"".join(it.tobytes() for it in images), np.uint8)
        keys, places = np.unique(known, return_index=True)
        wanted = _keys(rgba)
        if not np.isin(wanted, keys).all():
            return None
        image = first.resize((rgba.shape[1], rgba.shape[0]), Image.Resampling.NEAREST)
        pixels = stored.reshape(len(known), -1)[places[np.searchsorted(keys, wanted)]]
        image.frombytes(pixels.tobytes())
        return image


def rgba16(array: Array) -> Array:
    """Widens 1 to 4 channels, of any depth of the library's, to RGBA at 16 bits."""
    if array.dtype.kind == "f":
        array = np.rint(np.nan_to_num(array).clip(0, 1) * FULL)
    wide = array.astype(np.uint16) * np.uint16(WIDEN if array.dtype == np.uint8 else 1)
    count = wide.shape[-1]
    alpha = np.full_like(wide[..., :1], FULL) if count % 2 else wide[..., -1:]
    colors = wide.take([0, 0, 0] if count < 3 else [0, 1, 2], axis=-1)
    return np.concatenate([colors, alpha], axis=-1)


def to_png(picture: Picture, form: PictureForm | None) -> bytes:
    """Numbers of the sample's kind are put on the sample's scale. Masked pixels are clear."""
    if isinstance(picture, Image.Image) and picture.mode in _PNG_MODES:
        _refuse_empty(picture)
        file = io.BytesIO()
        picture.save(file, "PNG", compress_level=1)
        return file.getvalue()
    array = channels_of(picture)
    count = array.shape[2]
    is_shared = form is not None and _is_alike(array, form.scale.values)
    scale = form.scale if form and is_shared else Scale.of(array.compressed(), count < 3)
    shown = ~np.ma.getmaskarray(array).any(axis=2)
    channels = np.zeros(array.shape, np.uint16)
    channels[shown] = scale.encode(array.data[shown])
    if count in (1, 3) and not shown.all():
        channels = np.dstack([channels, shown.astype(np.uint16) * FULL])
    return _png(channels)


def _is_alike(array: Array, sample: Array) -> bool:
    """Whether their numbers mean the same. Plain integers take the meaning of the sample's."""
    if array.dtype.kind == "i":
        return sample.dtype.kind in "iu"
    if array.dtype.kind == "f":
        return sample.dtype.kind == "f"
    return array.dtype.newbyteorder("=") == sample.dtype.newbyteorder("=")


def channels_of(picture: Picture) -> "np.ma.MaskedArray[tuple[int, ...], np.dtype[np.generic]]":
    """Rows x columns x channels."""
    if isinstance(picture, Image.Image):
        _refuse_empty(picture)
        picture = np.asarray(picture if picture.mode in _PLAIN_MODES else _converted(picture))
    return np.ma.MaskedArray(picture if picture.ndim == 3 else picture[..., None])


def _refuse_empty(image: Image.Image) -> None:
    if 0 in image.size:
        raise bad_input(f"an image of size {image.size} is empty; put a picture in it")


def _converted(image: Image.Image) -> Image.Image:
    try:
        # Pillow takes premultiplied grey nowhere but to LA.
        return (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
    except ValueError as error:
        raise bad_input(f"an image of mode {image.mode} cannot be read: {error}") from error


def _is_grey(rgba: Array) -> bool:
    return bool((rgba[..., 1:3] == rgba[..., :1]).all())


def _keys(rgba: Array) -> Array:
    """One number for each 8-bit pixel. As in the library, all clear pixels are one colour."""
    return np.where(rgba[..., 3:] == 0, np.uint8(0), rgba).view(np.uint32).ravel()


def _png(channels: Array) -> bytes:
    """Pillow cannot write colour or alpha at 16 bits."""
    height, width, count = channels.shape
    depth = 16 if (channels % WIDEN).any() else 8
    stored = channels.astype(">u2") if depth == 16 else (channels // WIDEN).astype(np.uint8)
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", width, height, depth, _PNG_COLOR_TYPES[count]),
        b"IDAT": zlib.compress(b"".join(b"\0" + row.tobytes() for row in stored), 1),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )

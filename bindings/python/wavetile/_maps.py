"""The other maps of a material, which the library copies pixel for pixel, in any depth."""

import struct
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from ._errors import bad_input
from ._pictures import Picture, channels_of
from ._scale import Array

Bitmap: TypeAlias = tuple[tuple[int, int, int], int, bytearray]
"""Rows, columns and channels; the bits of a channel; and the pixels."""

_DTYPES = {8: np.uint8, 16: np.uint16, 32: np.float32}
_TIFF_HEADER_BYTES = 8


def array_of(bitmap: Bitmap) -> Array:
    """Rows x columns x channels."""
    shape, bits, pixels = bitmap
    return np.frombuffer(pixels, _DTYPES[bits]).reshape(shape)


def like(array: Array, given: object) -> Array:
    """In the type and the axes of the array or image that was `given`. Grey has two axes."""
    dtype: np.dtype[Any] = array.dtype
    if isinstance(given, np.ndarray | Image.Image):
        dtype = channels_of(given).dtype.newbyteorder("=")
    has_channels = array.shape[2] > 1 or (isinstance(given, np.ndarray) and given.ndim == 3)
    return np.asarray(array if has_channels else array[..., 0], dtype)


def to_tiff(picture: Picture) -> bytes:
    """Pillow cannot write several channels of 16 bits or of floats."""
    array = _stored(picture)
    height, width, count = array.shape
    tags = {
        256: [width],
        257: [height],
        258: [8 * array.itemsize] * count,  # Bits a channel.
        262: [1 if count < 3 else 2],  # Grey or RGB.
        273: [_TIFF_HEADER_BYTES],  # Where the pixels start.
        277: [count],
        279: [array.nbytes],
        339: [3 if array.dtype.kind == "f" else 1] * count,  # Floats or whole numbers.
    }
    lists, entries = b"", b""
    lists_at = _TIFF_HEADER_BYTES + array.nbytes
    for tag, numbers in tags.items():
        # One number stands in its entry, and a longer list elsewhere.
        value = numbers[0] if len(numbers) == 1 else lists_at + len(lists)
        entries += struct.pack("<HHII", tag, 4, len(numbers), value)
        lists += struct.pack(f"<{len(numbers)}I", *numbers)
    header = b"II*\0" + struct.pack("<I", lists_at + len(lists))
    return header + array.tobytes() + lists + struct.pack("<H", len(tags)) + entries + bytes(4)


def _stored(picture: Picture) -> Array:
    """In the least depth of the library's that holds its numbers."""
    array = channels_of(picture).data
    if array.ndim != 3 or array.shape[2] > 4 or array.size == 0 or array.dtype.kind not in "biuf":
        raise bad_input(
            f"an array of shape {np.asarray(picture).shape} and type {array.dtype} is no map of a "
            "material; give rows x columns of numbers, with up to 4 channels last"
        )
    if array.dtype.kind == "f":
        return array.astype("<f4")
    is_16_bit = array.dtype.kind == "u" and array.itemsize == 2
    for dtype in ("<u2",) if is_16_bit else ("u1", "<u2", "<f4"):
        if np.array_equal(stored := array.astype(dtype), array):
            return stored
    raise bad_input("a map has whole numbers that 32-bit floats cannot hold; scale it")

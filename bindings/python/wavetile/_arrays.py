"""Tells maps from pictures, turns either into a file, and gives a map back in its sample's type."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image

from ._errors import bad_input
from ._pictures import Picture, PictureForm, to_png
from ._scale import FULL, Array

_PICTURE_FORMATS = (
    "png",
    "gif",
    "bmp",
    "webp",
    "jpg",
    "jpeg",
    "tga",
    "tif",
    "tiff",
    "exr",
    "hdr",
    "ase",
    "aseprite",
)
_SAMPLE_VALUED = ("sample", "samples", "template", "output")
"""The files that hold the sample's own values."""
_DARK = 32
"""A picture whose channels are all below this shows next to nothing."""


@dataclass(frozen=True)
class Form:
    """What the samples were like. A result takes the same form where its values fit."""

    is_picture: bool | None = None
    """None if only the library can tell."""
    picture: PictureForm | None = None
    dtype: np.dtype[Any] | None = None
    objects: Mapping[str, object] = field(default_factory=dict)
    """By name, the cells of an array of objects."""

    @staticmethod
    def of(samples: Sequence[object], input_format: object) -> "Form":
        first = samples[0]
        if isinstance(first, str | os.PathLike):
            input_format = input_format or os.path.splitext(first)[1][1:]
        stated = str(input_format).lower() in _PICTURE_FORMATS if input_format else None
        if not isinstance(first, np.ndarray | Image.Image):
            return Form(False if isinstance(first, Mapping) else stated)
        held = [it for it in samples if isinstance(it, np.ndarray | Image.Image)]
        if _is_picture(first, stated, "sample"):
            pictures = [it for it in held if _is_picture(it, True, "sample")]
            return Form(True, PictureForm.of(pictures))
        arrays = [it for it in held if isinstance(it, np.ndarray)]
        cells = (cell for it in arrays if it.dtype.kind == "O" for cell in it.ravel().tolist())
        objects = {"" if cell is None else str(cell): cell for cell in cells}
        return Form(False, None, arrays[0].dtype, objects)

    def to_file(self, value: Picture, role: str) -> tuple[str, bytes]:
        """An extension and the contents."""
        has_same_values = role in _SAMPLE_VALUED or (role == "sketch" and self.is_picture)
        expected = self.is_picture if has_same_values else None
        if isinstance(value, Image.Image) or _is_picture(value, expected, role):
            return "png", to_png(value, self.picture if has_same_values else None)
        if role in ("mask", "regrow") and value.dtype.kind in "biu":
            value = np.ma.filled(value, 0)
        return _map_file(value)

    def table(self, names: list[str], is_text: bool) -> Array:
        """The entry of each value in a map."""
        if self.objects:
            return np.array([self.objects.get(name, name) for name in names], object)
        if self.dtype is not None and self.dtype.kind == "T":
            return np.array(names, self.dtype)
        if is_text or (self.dtype is not None and self.dtype.kind == "U"):
            return np.array(names)
        try:
            # An empty cell is -1, as in Tiled's CSV.
            numbers = [int(name or -1) for name in names]
        except ValueError:
            return np.array(names)
        if any(name and name != str(number) for name, number in zip(names, numbers, strict=True)):
            return np.array(names)
        for dtype in (np.dtype(int) if self.dtype is None else self.dtype, np.dtype(int)):
            if _holds(dtype, min(numbers), max(numbers)):
                return np.array(numbers, dtype)
        return np.array(names)


def _holds(dtype: np.dtype[Any], low: int, high: int) -> bool:
    if dtype.kind == "b":
        return low >= 0 and high <= 1
    return np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max


def _is_picture(value: Picture, expected: bool | None, role: str) -> bool:
    if isinstance(value, Image.Image):
        return True
    if value.size == 0:
        raise bad_input(f"an array of shape {value.shape} is empty; put a map in it")
    if expected:
        has_shape = value.ndim == 2 or (value.ndim == 3 and value.shape[2] <= 4)
        return has_shape and value.dtype.kind in "biuf"
    if value.ndim != 3 or value.shape[2] not in (3, 4) or value.dtype.kind not in "iuf":
        return False
    return value.dtype.kind == "f" or (expected is None and _has_colors(value, role))


def _has_colors(array: Array, role: str) -> bool:
    """Whole numbers with 3 or 4 on the last axis are channels, or the columns of a layered map."""
    values = np.unique(np.ma.compressed(array))
    low, high = (int(values[0]), int(values[-1])) if values.size else (0, 255)
    top = FULL if array.dtype.kind == "u" and array.dtype.itemsize == 2 and high > 255 else 255
    if array.dtype == np.uint8:
        if high >= _DARK:
            return True
    elif low < 0 or high < _DARK:
        return False
    elif high == top or (top // 2 < high < top and not _mixes_few_values(array, len(values))):
        return True
    as_map = 'input_format="json"' if role == "sample" else "it as strings, by astype(str)"
    raise bad_input(
        f"an array of shape {array.shape} with values from {low} to {high} may be a picture's "
        f"channels or a layered map; for a picture give a PIL image, and for a map give {as_map}"
    )


def _mixes_few_values(array: Array, count: int) -> bool:
    """A map's rows combine few tiles in many ways, while each colour brings numbers of its own."""
    rows = np.asarray(array).reshape(-1, array.shape[2])
    return count <= _DARK and len(np.unique(rows, axis=0)) > count


def _map_file(array: Array) -> tuple[str, bytes]:
    if array.ndim not in (2, 3) or array.dtype.kind not in "biuUTO":
        raise bad_input(
            f"an array of shape {array.shape} and type {array.dtype} is no map or picture; give "
            "rows x columns of whole numbers or strings, rows x columns x 3 or 4 channels, or a "
            "grey picture as a PIL image"
        )
    if array.dtype.kind == "O":
        for cell in array.ravel().tolist():
            if isinstance(cell, bool) or not isinstance(cell, str | int | np.integer | None):
                raise bad_input(f"a map's cell cannot be {cell!r}; give a whole number or a string")
    cells = (array.astype(np.uint8) if array.dtype.kind == "b" else array).tolist()
    is_text = array.ndim == 2 and all(_is_character(cell) for row in cells for cell in row)
    # In a text file, spaces at the end of every row would be taken for stray ones.
    if is_text and not all(row[-1] == " " for row in cells):
        return "txt", "".join("".join(row) + "\n" for row in cells).encode()
    grid = {"cells": cells if array.ndim == 3 else [cells]}
    return "json", json.dumps(grid, default=int).encode()


def _is_character(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) == 1 and cell.isprintable()

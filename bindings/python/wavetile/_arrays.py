"""Arrays and images as the files that a job reads, and results in the sample's own form."""

import io
import json
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ._errors import bad_input

Array: TypeAlias = NDArray[Any]

_PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")


@dataclass(frozen=True)
class Form:
    """What a sample was like. A result takes the same form where its values fit."""

    dtype: np.dtype[Any] | None = None
    has_alpha: bool = False

    @staticmethod
    def of(sample: object) -> "Form":
        if isinstance(sample, Image.Image):
            return Form(has_alpha=sample.has_transparency_data)
        if isinstance(sample, np.ndarray):
            return Form(sample.dtype, _is_picture(sample) and sample.shape[2] == 4)
        return Form()

    def picture(self, rgba: Array, names: list[str]) -> Array:
        # An opaque colour is spelled with 3 channels of 2 or 4 digits.
        is_opaque = all(len(name) in (7, 13) for name in names)
        pixels = np.ascontiguousarray(rgba[..., :3]) if is_opaque and not self.has_alpha else rgba
        if self.dtype is not None and self.dtype.kind == "f":
            return np.asarray(pixels / 255, self.dtype)
        return pixels

    def table(self, names: list[str], is_text: bool) -> Array:
        """The entry of each value in a map."""
        if is_text or (self.dtype is not None and self.dtype.kind in "UO"):
            return np.array(names)
        try:
            # An empty cell is -1, as in Tiled's CSV.
            numbers = np.array([int(name or -1) for name in names])
        except ValueError:
            return np.array(names)
        if any(name and name != str(number) for name, number in zip(names, numbers, strict=True)):
            return np.array(names)
        narrowed = numbers.astype(self.dtype or numbers.dtype)
        return narrowed if np.array_equal(narrowed, numbers) else numbers


def to_file(value: Array | Image.Image) -> tuple[str, bytes]:
    """An extension and the contents."""
    if isinstance(value, Image.Image):
        return "png", _png(value if value.mode in _PNG_MODES else value.convert("RGBA"))
    if value.size == 0:
        raise bad_input(f"an array of shape {value.shape} is empty; put a map in it")
    if _is_picture(value):
        return "png", _png(Image.fromarray(_eight_bits(value)))
    if value.ndim not in (2, 3) or value.dtype.kind not in "biuUO":
        raise bad_input(
            f"an array of shape {value.shape} and type {value.dtype} is no map or picture; give "
            "rows x columns of whole numbers or strings, or rows x columns x 3 or 4 channels"
        )
    cells = (value.astype(np.uint8) if value.dtype.kind == "b" else value).tolist()
    if value.ndim == 2 and all(_is_character(cell) for row in cells for cell in row):
        return "txt", "".join("".join(row) + "\n" for row in cells).encode()
    return "json", json.dumps({"cells": cells if value.ndim == 3 else [cells]}).encode()


def _is_picture(array: Array) -> bool:
    return array.ndim == 3 and array.shape[2] in (3, 4) and array.dtype.kind in "iuf"


def _is_character(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) == 1 and cell.isprintable()


def _eight_bits(picture: Array) -> Array:
    top = 1 if picture.dtype.kind == "f" else 255
    if not ((picture >= 0) & (picture <= top)).all():
        raise bad_input(f"a picture of type {picture.dtype} has channels from 0 to {top}; scale it")
    return np.asarray(np.rint(picture * 255) if top == 1 else picture, dtype=np.uint8)


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()

"""One result, as an array, an image or files."""

import io
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from PIL import Image

from . import _native, _saving
from ._errors import bad_usage
from ._job import Job, StrPath
from ._maps import array_of, like
from ._pictures import Picture, PictureForm, rgba16
from ._scale import Array

_NOTEBOOK_SIDE = 512
"""A notebook enlarges a small picture up to this many pixels."""


class Result:
    """A legal and complete output.

    `numpy.asarray` of it is rows x columns, with the channels last for a picture and the levels
    first for a layered map.
    """

    def __init__(self, output: _native.Output, prepared: _native.Prepared, job: Job, seed: int):
        self._output, self._prepared, self._job = output, prepared, job
        self.seed = seed
        """The seed that selected it."""

    @property
    def size(self) -> tuple[int, ...]:
        """Width and height in cells, and the number of levels if there are several."""
        return self._shape()[::-1]

    @property
    def names(self) -> list[str]:
        """The name of each value: a colour, a character, or a tile's number or id."""
        return self._prepared.names()

    @property
    def cells(self) -> NDArray[np.uint32]:
        """For every cell, an index into `names`."""
        return np.frombuffer(self._output.cells(), np.uint32).reshape(self._shape())

    @property
    def objects(self) -> list[dict[str, Any]]:
        """The objects of a map, as its editor's JSON has them, each with its `layer`."""
        return list(json.loads(self._output.objects()))

    @property
    def maps(self) -> dict[str, Array]:
        """The material's other maps in this result's layout, each in the type that it was given."""
        return {
            name: like(array_of(self._output.bitmap(name)), given)
            for name, given in self._job.maps.items()
        }

    @property
    def origins(self) -> NDArray[np.uint16]:
        """For every cell, where it came from: x, y and the sample's number, or 65535 for none."""
        return array_of(self._output.origins())

    def image(self) -> Image.Image:
        """The picture, at the job's `scale`. A map is drawn from its art.

        It has the mode of a sample that was a PIL image, if that can hold it, and else RGBA.
        """
        if (floats := self._floats()) is not None and floats.ndim == 2:
            return Image.fromarray(floats)
        form = self._picture_form()
        if form and form.images and form.images[0].mode == "P":
            # Only the library knows which of two entries of the same colour a pixel has.
            indexed = self._png()
            if indexed.mode == "P":
                return indexed
        image = form.image(self._rgba16()) if form else None
        return image or Image.fromarray(self._rgba())

    def encode(self, name: StrPath) -> dict[Path, bytes]:
        """The file `name`, in the format of its extension, and any that it needs beside it."""
        return {Path(path): contents for path, contents in self._output.encode(os.fspath(name))}

    def save(self, path: StrPath) -> list[Path]:
        """Writes what `encode` gives, and returns the paths."""
        return _saving.save(self._output.encode(os.fspath(path)), self._job.native.requested())

    def edit(
        self, x: int, y: int, width: int, height: int, *, seed: int | None = None, pin: Any = None
    ) -> None:
        """Solves one box again, in place. No other cell changes, and the steering still holds."""
        if min(x, y, width, height) < 0:
            raise bad_usage("an edit's box cannot be negative; count from 0,0 at the top left")
        job = self._job.updated({"seed": seed, "pin": pin})
        self._output.edit((x, x + width), (y, y + height), job.seed(), job.keys().get("pin", []))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        kind, form = self._prepared.kind(), self._job.form
        if (floats := self._floats()) is not None:
            return np.asarray(floats, dtype)
        if self._has_pixels() and (picture := self._picture_form()):
            rgba = self._rgba() if picture.scale.values.dtype == np.uint8 else self._rgba16()
            return np.asarray(picture.array(rgba, self._colors()), dtype)
        return np.asarray(form.table(self.names, kind == "characters").take(self.cells), dtype)

    def __repr__(self) -> str:
        return f"<wavetile.Result {'x'.join(map(str, self.size))}, seed {self.seed}>"

    def __str__(self) -> str:
        if self._prepared.kind() != "characters":
            return repr(self)
        return self._output.encode("map.txt")[0][1].decode().removesuffix("\n")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": str(self)}

    def _repr_png_(self) -> bytes | None:
        if self._prepared.kind() == "characters":
            return None
        image, file = Image.fromarray(self._rgba()), io.BytesIO()
        factor = max(1, _NOTEBOOK_SIDE // max(image.size))
        size = (image.width * factor, image.height * factor)
        image.resize(size, Image.Resampling.NEAREST).save(file, "PNG")
        return file.getvalue()

    def _shape(self) -> tuple[int, ...]:
        shape = self._output.shape
        return shape[1:] if shape[0] == 1 else shape

    def _as_sample(self) -> Picture:
        """The array of a grey picture would be taken for a map."""
        array = np.asarray(self)
        return self.image() if self._has_pixels() and array.shape[2:] in ((), (2,)) else array

    def _has_pixels(self) -> bool:
        return self._prepared.kind() == "pixels" and len(self._shape()) == 2

    def _picture_form(self) -> PictureForm | None:
        form = self._job.form.picture
        return form or (PictureForm.of_file(self._colors()) if self._has_pixels() else None)

    def _colors(self) -> Array:
        """Those that may occur, so that all results of a model have the same channels."""
        colors = rgba16(np.frombuffer(self._prepared.colors(), np.float32).reshape(-1, 4))
        if self._job.keys().keys().isdisjoint(("template", "regrow", "ignore")):
            return colors
        # Free or ignored pixels bring the clear colour, whether or not the sample has it.
        is_kept = colors[:, 3] != 0
        is_kept[self.cells] = True
        return np.asarray(colors[is_kept])

    def _png(self) -> Image.Image:
        return Image.open(io.BytesIO(self._output.encode("picture.png")[0][1])).copy()

    def _floats(self) -> Array | None:
        """The pixels, if the sample was a file of floats."""
        if self._job.form.picture or not self._has_pixels():
            return None
        array = array_of(self._output.bitmap(None))
        return like(array, None) if array.dtype.kind == "f" else None

    def _rgba16(self) -> Array:
        return rgba16(array_of(self._output.bitmap(None)))

    def _rgba(self) -> Array:
        height, width, rgba = self._output.pixels()
        return np.frombuffer(rgba, np.uint8).reshape(height, width, 4)

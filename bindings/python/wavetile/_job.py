"""Turns arguments into a job. It knows how Python spells values, and nothing of their meaning."""

import json
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from . import _native
from ._arrays import Form
from ._errors import bad_usage
from ._maps import to_tiff
from ._scale import Array

StrPath: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = StrPath | Array | Image.Image | Mapping[str, Any]
Inputs: TypeAlias = Input | Sequence[Input] | Sequence[Sequence[int | str]] | None


class Job:
    def __init__(self, native: _native.Job) -> None:
        self.native = native
        self.form = Form()
        self.held = 0
        """How many files it holds in memory."""
        self.maps: Mapping[str, object] = {}
        """By name, the other maps of the material as they were given for the first sample."""

    @staticmethod
    def of(inputs: Inputs, file: StrPath | None, options: Mapping[str, Any]) -> "Job":
        job = Job(_native.Job(None if file is None else os.fspath(file)))
        listed = _listed(inputs)
        if listed:
            job.form = _form(listed, options)
            options = {**options, "samples": None, "tiles": None}
        job.update(options)
        for sample in listed:
            job.native.add_input(job.path_of(sample, "sample"))
        return job

    def updated(self, options: Mapping[str, Any]) -> "Job":
        job = Job(self.native.copy())
        job.form, job.held, job.maps = self.form, self.held, self.maps
        job.update(options)
        return job

    def update(self, options: Mapping[str, Any]) -> None:
        if samples := _listed(options.get("samples")):
            self.form = _form(samples, options)
        elif options.get("tiles") is not None:
            self.form = Form(is_picture=False)
        # `with` is a keyword of Python's, so it is written `with_`.
        named = {key.removesuffix("_"): value for key, value in options.items()}
        if "maps" in named:
            if named.get("with") is not None:
                raise bad_usage("maps and with_ both name the material's maps; give only one")
            named["with"] = self._hold_maps({} if (maps := named.pop("maps")) is None else maps)
        elif "with" in named:
            self.maps = {}
        self.native.update(json.dumps({key: self._plain(it, key) for key, it in named.items()}))

    def _hold_maps(self, maps: object) -> list[str] | None:
        """Returns the values of `with`, whose outputs are the maps' names."""
        if not isinstance(maps, Mapping):
            raise bad_usage('maps must be a dict, such as {"normal": array}')
        listed = {str(name): _listed(given) for name, given in maps.items()}
        self.maps = {name: given[0] for name, given in listed.items() if given}

        def path_of(given: object) -> str:
            if isinstance(given, np.ndarray | Image.Image):
                return self.hold("map", "tiff", to_tiff(given))
            return self.path_of(given, "a map")

        return [f"{path_of(one)}={name}" for name, given in listed.items() for one in given] or None

    def keys(self) -> dict[str, Any]:
        return dict(json.loads(self.native.to_json()))

    def seed(self) -> int:
        """Its own, or else a random one."""
        seed = self.keys().get("seed")
        return secrets.randbits(32) if seed is None else int(seed)

    def path_of(self, file: object, role: str) -> str:
        if isinstance(file, str | os.PathLike):
            return str(os.fspath(file))
        if isinstance(file, Mapping):
            return self.hold(role, "json", json.dumps(file).encode())
        if isinstance(file, np.ndarray | Image.Image):
            return self.hold(role, *self.form.to_file(file, role))
        raise bad_usage(f"{role} cannot be {file!r}; give a path, a numpy array or a PIL image")

    def hold(self, role: str, extension: str, contents: bytes) -> str:
        self.held += 1
        path = f"<{role} {self.held}>.{extension}"
        self.native.hold(path, contents)
        return path

    def _plain(self, value: object, key: str) -> object:
        match value:
            case np.ndarray() | np.generic() if value.ndim < 2:
                return value.tolist()
            case None | str() | int() | float():
                return value
            case range() if value and value.step == 1:
                return f"{value[0]}..{value[-1]}"
            case list() | tuple():
                return [self._plain(item, key) for item in value]
            case Mapping():
                return {_spelled(left): self._plain(right, key) for left, right in value.items()}
            case np.ndarray() | Image.Image() | os.PathLike():
                return self.path_of(value, key)
        if hasattr(value, "__array__"):
            return self.path_of(np.asarray(value), key)
        raise bad_usage(f"{key} cannot be {value!r}; write it as on the command line")


def _form(samples: list[Any], options: Mapping[str, Any]) -> Form:
    keys = {key.replace("-", "_"): value for key, value in options.items()}
    form = Form.of(samples, keys.get("input_format"))
    # A picture that is cut into tiles takes both pictures and maps as guides.
    return replace(form, is_picture=None) if keys.get("tile_size") else form


def _listed(inputs: Any) -> list[Any]:
    if inputs is None:
        return []
    is_list = isinstance(inputs, list | tuple)
    if is_list and not all(isinstance(row, list | tuple) for row in inputs):
        return [one for item in inputs for one in _listed(item)]
    if hasattr(inputs, "_as_sample"):
        return [inputs._as_sample()]
    if is_list or (hasattr(inputs, "__array__") and not isinstance(inputs, Image.Image)):
        return [np.asanyarray(inputs)]
    return [inputs]


def _spelled(left: object) -> str:
    return ",".join(map(str, left)) if isinstance(left, tuple) else str(left)

"""Rules that are learned once and used many times."""

import json
from collections.abc import Mapping
from typing import Any

from . import _native
from ._errors import bad_usage, warn
from ._job import Inputs, Job, StrPath
from ._result import Result


class Model:
    """Samples or a tile set, read and learned. Any number of threads may use it at once.

    `sample` is a path, a numpy array, a PIL image, a list of those, or a tile set as a dict.
    `job` is a job file, whose keys the `options` override and whose outputs are left out.
    The option `maps` is a dict of a material's other maps, which `Result.maps` gives back.
    """

    def __init__(self, sample: Inputs = None, *, job: StrPath | None = None, **options: Any):
        self._job = Job.of(sample, job, options)
        if job is not None:
            asked = Job.of(None, None, options).native.output_keys()
            outputs = self._job.native.output_keys()
            self._job.update({key: None for key in outputs if key not in asked})
        _refuse_outputs(self._job)
        self._prepared = self._job.native.prepare()
        self._world_seed = self._job.seed()
        self._told: set[str] = set()
        self._warn(self._prepared)

    @property
    def names(self) -> list[str]:
        """The name of each value: a colour, a character, or a tile's number or id."""
        return self._prepared.names()

    def generate(self, **options: Any) -> Result:
        """Makes one result. `options` override the model's, and `None` leaves one out.

        Size, seed and steering by name need no new learning.
        """
        job, prepared = self._adapted(options)
        seed = job.seed()
        return Result(prepared.generate(seed), prepared, job, seed)

    def chunk(self, x: int, y: int, **options: Any) -> Result:
        """Makes one piece of an endless world. Without a seed, the model keeps to one world."""
        if options.get("seed") is None:
            options["seed"] = self._world_seed
        if len(options) > 1:
            # So that pins count in the world's cells.
            options["chunk"] = (x, y)
        job, prepared = self._adapted(options)
        seed = job.seed()
        return Result(prepared.chunk(seed, x, y), prepared, job, seed)

    def inspect(self) -> dict[str, Any]:
        """What `wavetile inspect --json` prints."""
        return dict(json.loads(self._prepared.inspect()))

    def _adapted(self, options: Mapping[str, Any]) -> tuple[Job, _native.Prepared]:
        job = self._job.updated(options)
        _refuse_outputs(job)
        if set(options) <= {"seed"}:
            return job, self._prepared
        has_new_files = job.held > self._job.held
        prepared = job.native.prepare() if has_new_files else self._prepared.adapt(job.native)
        self._warn(prepared)
        return job, prepared

    def _warn(self, prepared: _native.Prepared) -> None:
        for message in prepared.warnings():
            if message not in self._told:
                self._told.add(message)
                warn(message)


def _refuse_outputs(job: Job) -> None:
    for key in job.native.output_keys():
        raise bad_usage(f"{key} concerns files; use the result's save(), or wavetile.run()")

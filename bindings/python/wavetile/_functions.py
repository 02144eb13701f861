"""Whole jobs in one call."""

import json
from pathlib import Path
from typing import Any

from . import _saving
from ._errors import bad_usage, warn
from ._job import Input, Inputs, Job, StrPath
from ._model import Model
from ._result import Result

_TERMINAL_KEYS = ("json", "quiet", "watch")


def generate(sample: Inputs = None, *, job: StrPath | None = None, **options: Any) -> Result:
    """Learns from samples or reads a tile set, and makes one result. See `Model`."""
    return Model(sample, job=job, **options).generate()


def run(job: StrPath | None = None, **options: Any) -> list[Path]:
    """Writes every file that a job names, as `wavetile run` does, and returns the paths."""
    for key in _TERMINAL_KEYS:
        if options.get(key):
            raise bad_usage(f"{key} is for the command line; leave it out")
    whole = Job.of(None, job, options)
    whole.update({"seed": whole.seed()})
    prepared = whole.native.prepare()
    for message in prepared.warnings():
        warn(message)
    return _saving.save(prepared.run(), whole.native.requested())


def check(output: Input | Result, sample: Inputs, **options: Any) -> dict[str, Any]:
    """What `wavetile check --json` prints. Its `status` is "ok" if the output is legal."""
    job = Job.of(sample, None, options)
    if isinstance(output, Result):
        path = job.hold("output", "json", output.encode("output.json")[Path("output.json")])
    else:
        path = job.path_of(output, "output")
    return dict(json.loads(job.native.check(path)))

"""What a call costs in each binding at 256x256, in CPU time, against the library alone.

cargo build --release -p wavetile-c --lib --examples
pip install ./bindings/python
python bindings/tests/overhead.py
"""

import json
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from building import BUILT, DRIVERS, c_program, csharp_program, run

CALLS = 40
ROUNDS = 15
INPUTS = [{"samples": "samples/rooms.png"}, {"tiles": "samples/tilesets/pipes/pipes.toml"}]
PYTHON = """
import json, sys, numpy, wavetile
model = wavetile.Model(**json.loads(sys.argv[1]))
for seed in range(int(sys.argv[2])):
    numpy.asarray(model.generate(seed=seed))
"""


def cpu_seconds(command: list[object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def one_call(program: list[object], job: str) -> float:
    """Starting and learning are taken off by a run with no call."""
    return (cpu_seconds([*program, job, str(CALLS)]) - cpu_seconds([*program, job, "0"])) / CALLS


with tempfile.TemporaryDirectory() as folder:
    programs = {
        "library": [BUILT / "examples/direct"],
        "Python": ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-c", PYTHON],
        "C": c_program(DRIVERS / "cells.c", Path(folder)),
        "C#": csharp_program(DRIVERS / "Cells.cs", Path(folder)),
    }
    for keys in INPUTS:
        job = json.dumps(keys | {"size": 256, "threads": 1})
        rounds = [[one_call(program, job) for program in programs.values()] for _ in range(ROUNDS)]
        print(job)
        for index, name in enumerate(programs):
            seconds = statistics.median(times[index] for times in rounds)
            ratio = statistics.median(times[index] / times[0] for times in rounds)
            print(f"  {name:8} {seconds * 1e3:6.1f} ms  {ratio:.2f}")

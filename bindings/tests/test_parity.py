"""Python, C, C# and the command give the same cells and the same failures."""

import json

import numpy as np
import pytest
import wavetile
from building import BUILT, DRIVERS, ROOT, attempt, c_program, csharp_program

JOBS = {
    "texture": {"samples": "coast.png", "size": "40x24", "periodic": True, "refine": 1},
    "dungeon": {
        "samples": "rooms.png",
        "size": 32,
        "border": "#1d1a2b",
        "pin": ["4,4=#12a5b8"],
        "connect": ["#e8d5ae", "#12a5b8"],
        "count": "#e0502b=1..4",
    },
    "side view": {"samples": "skyline.png", "size": "48x32", "ground": True, "periodic": "x"},
    "masked": {"samples": "coast.png", "mask": "steering/ring.png", "classic": True},
    "inpainted": {"samples": "caves.png", "template": "steering/hole.png"},
    "box drawing": {"samples": "maps/pipes.txt", "size": "30x9", "heuristic": "scanline"},
    "tiled map": {"samples": "maps/meadow.tmx", "size": 20, "pin": "5,5=Ground:11"},
    "chunk": {"samples": "maps/dungeon.txt", "size": 16, "chunk": "-3,2"},
    "hexagons": {"samples": "maps/realm.tmx", "size": "14x10", "border": 1},
    "drafted": {"samples": "bricks.png", "size": 24, "n": "soft", "likeness": 2},
    "goals": {
        "samples": "rooms.png",
        "size": 32,
        "group": ["floor=#e8d5ae", "floor=#12a5b8", "floor=#e0502b"],
        "connect": "floor",
        "spacing": "#e0502b=6",
        "path": ["#12a5b8 #e0502b 1..200"],
    },
    "tile set": {"tiles": "tilesets/pipes/pipes.toml", "size": 140, "weight": "wall=0.5"},
    "levels": {"tiles": "tilesets/terrain/terrain.json", "size": 12, "seed": str(2**64 - 1)},
}
FAILING = {
    wavetile.BadInput: (1, {"samples": "rooms.png", "pin": "1,1=#123456"}),
    wavetile.BadUsage: (2, {"samples": "rooms.png", "free": "#123456"}),
    wavetile.Impossible: (3, {"samples": "rooms.png", "size": 16, "count": "#e0502b=100"}),
}

pytestmark = pytest.mark.filterwarnings("ignore::wavetile.JobWarning")


@pytest.fixture(scope="module")
def drivers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    return [c_program(DRIVERS / "cells.c", folder), csharp_program(DRIVERS / "Cells.cs", folder)]


def completed(job):
    paths = {"samples", "tiles", "mask", "template"} & set(job)
    return {"seed": 7} | job | {key: str(ROOT / "samples" / job[key]) for key in paths}


def command(job, folder):
    (folder / "job.json").write_text(json.dumps(job))
    return attempt(BUILT / "wavetile", "run", "job.json", "-o", "out.json", "--json", cwd=folder)


@pytest.mark.parametrize("name", JOBS)
def test_cells(name, drivers, tmp_path):
    job = completed(JOBS[name])
    assert command(job, tmp_path).returncode == 0
    grid = json.loads((tmp_path / "out.json").read_text())
    size, cells = [grid[axis] for axis in ("width", "height", "depth")], np.ravel(grid["cells"])
    assert len(set(cells)) > 1

    result = wavetile.generate(**job)
    assert [*result.size, 1][:3] == size
    assert np.array_equal(np.array(result.names)[result.cells].ravel(), cells)
    for driver in drivers:
        lines = attempt(*driver, json.dumps(job)).stdout.split("\n")
        assert lines == [" ".join(map(str, size)), *cells, ""]


@pytest.mark.parametrize("kind", FAILING)
def test_failures(kind, drivers, tmp_path):
    code, job = FAILING[kind][0], completed(FAILING[kind][1])
    ended = command(job, tmp_path)
    message = json.loads(ended.stdout)["message"]
    assert ended.returncode == code

    with pytest.raises(kind) as failure:
        wavetile.generate(**job)
    assert str(failure.value) == message
    for driver in drivers:
        ended = attempt(*driver, json.dumps(job))
        assert (ended.returncode, ended.stderr) == (code, message)

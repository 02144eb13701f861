"""Saving loses no file."""

import shutil

import pytest
import wavetile
from support import PIPES, ROOMS

pytestmark = pytest.mark.filterwarnings("ignore::wavetile.JobWarning")


def by_save(path):
    return wavetile.generate(PIPES, size=4).save(path)


def by_run(path):
    return wavetile.run(tiles=PIPES, size=4, output=path)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("write", [by_save, by_run])
@pytest.mark.parametrize("name", ["map.tmx", "map-tiles.png"])
def test_a_read_only_file_stays(write, name, tmp_path):
    write(tmp_path / "map.tmx")
    (tmp_path / name).chmod(0o444)
    before = contents(tmp_path)
    with pytest.raises(wavetile.BadInput, match=f"{name} is read-only"):
        write(tmp_path / "map.tmx")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("write", [by_save, by_run])
def test_our_own_atlas_is_replaced(write, tmp_path):
    assert write(tmp_path / "map.tmx") == write(tmp_path / "map.tmx")
    assert set(contents(tmp_path)) == {"map.tmx", "map-tiles.png"}


@pytest.mark.parametrize("write", [by_save, by_run])
def test_art_with_the_name_of_an_atlas_stays(write, tmp_path):
    shutil.copy(ROOMS, tmp_path / "map-tiles.png")
    with pytest.raises(wavetile.BadInput, match=r"map-tiles\.png"):
        write(tmp_path / "map.tmx")
    assert contents(tmp_path) == {"map-tiles.png": ROOMS.read_bytes()}

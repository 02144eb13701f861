"""Models, files and failures."""

import json
import pickle
import shutil

import numpy as np
import pytest
import wavetile
from support import CHESS, PIPES, PONDS, ROOMS, SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::wavetile.JobWarning")


def test_a_model_is_learned_once(tmp_path):
    model = wavetile.Model(shutil.copy(ROOMS, tmp_path), size=10)
    (tmp_path / "rooms.png").unlink()
    options = {"size": (16, 12), "seed": 3, "pin": {(4, 4): "#e8d5ae"}}
    assert np.array_equal(model.generate(**options), wavetile.generate(ROOMS, **options))
    first = model.generate()
    assert first.size == (10, 10) and first.seed != model.generate().seed
    assert np.array_equal(model.generate(seed=first.seed), first)
    assert model.inspect()["status"] == "ok" and "#e8d5ae" in model.names


def test_chunks_join_up():
    model = wavetile.Model(PONDS, n=2, size=16)
    whole = np.hstack([model.chunk(-1, 2), model.chunk(0, 2)])
    assert wavetile.check(whole, PONDS, n=2)["status"] == "ok"
    whole[4:9, 4:9] = 7
    whole[6, 6] = 0
    assert wavetile.check(whole, PONDS, n=2)["status"] == "violations"


def test_a_chunk_takes_pins_in_the_worlds_cells():
    piece = wavetile.Model(PONDS, n=2, size=16).chunk(-1, 2, seed=1, pin={(-3, 36): 7})
    assert np.asarray(piece)[4, 13] == 7


def test_a_graph_is_one_row_in_the_order_of_its_nodes():
    graphs = SAMPLES / "graphs"
    result = wavetile.generate(graphs / "colours.toml", graph=graphs / "provinces.json", seed=1)
    [saved] = result.encode("map.json").values()
    assert np.asarray(result).tolist() == [list(json.loads(saved)["nodes"].values())]


def test_an_edit_changes_only_its_box():
    result = wavetile.generate(PIPES, size=12, seed=1)
    before = np.asarray(result)
    result.edit(2, 3, 6, 5, seed=2, pin={(4, 5): "tank"})
    after = np.asarray(result)
    assert after[5, 4].startswith("tank") and wavetile.check(result, PIPES)["status"] == "ok"
    after[3:8, 2:8] = before[3:8, 2:8]
    assert np.array_equal(after, before)
    with pytest.raises(wavetile.BadUsage):
        result.edit(-1, 0, 2, 2)


def test_saving_writes_companions_and_spares_inputs(tmp_path):
    paths = wavetile.generate(PIPES, size=4).save(tmp_path / "map.tmx")
    assert [path.name for path in paths] == ["map.tmx", "map-tiles.png"]
    assert set(tmp_path.iterdir()) == set(paths)

    sample = shutil.copy(ROOMS, tmp_path)
    result = wavetile.generate(sample, size=8)
    with pytest.raises(wavetile.BadInput, match="also an input"):
        result.save(sample)
    with pytest.raises(FileNotFoundError, match=r"nowhere/a\.png"):
        result.save(tmp_path / "nowhere/a.png")


def test_a_job_file_is_run_or_used_as_a_model(tmp_path):
    (tmp_path / "chess.txt").write_text("ab\nba\n")
    job = tmp_path / "job.toml"
    job.write_text('samples = "chess.txt"\nn = 2\nsize = 4\nseed = 1\noutput = "board.txt"\n')
    result = wavetile.generate(job=job, size=3)
    assert wavetile.run(job, size=3) == [tmp_path / "board.txt"]
    assert (tmp_path / "board.txt").read_text() == f"{result}\n"


def test_impossible_has_facts_and_remedies_that_work():
    model = wavetile.Model(CHESS, n=2, periodic_input=True, size=5, periodic=True)
    with pytest.raises(wavetile.Impossible) as raised:
        model.generate()
    failure = pickle.loads(pickle.dumps(raised.value))
    assert model.generate(**failure.remedies[0].options).size == (5, 5)

    with pytest.raises(wavetile.Impossible) as raised:
        model.generate(periodic=None, pin=["2,1=1", "2,1=2"])
    assert raised.value.cell == (2, 1, 0) and len(raised.value.causes) == 2


def test_giving_up_is_another_exception():
    with pytest.raises(wavetile.GaveUp) as raised:
        wavetile.generate(ROOMS, size=4000, timeout=0.001)
    assert raised.value.report["cause"] == "timeout"
    assert not isinstance(raised.value, wavetile.Impossible)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"sise": 3}, "size"),
        ({"seed": -1}, "seed"),
        ({"size": {3, 4}}, "size"),
        ({"variations": 2}, "run"),
    ],
)
def test_a_wrong_option_is_named(options, phrase):
    with pytest.raises(wavetile.BadUsage, match=phrase):
        wavetile.generate(ROOMS, **options)


def test_warnings_are_told_once():
    with pytest.warns(wavetile.JobWarning) as told:
        model = wavetile.Model({"tiles": [{"id": "a", "sockets": {"E": "a", "W": "a"}}]})
        model.generate(size=(3, 1))
    assert len({str(warning.message) for warning in told}) == len(told)
    assert told[0].filename == __file__

import pytest
from building import DRIVERS, C, c_program, csharp_program, run

# The idle threads of the pool hold memory that valgrind calls "possibly lost".
VALGRIND = [
    "valgrind",
    "--error-exitcode=9",
    "--fair-sched=yes",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect",
]


def test_the_c_example_prints_a_walled_map_under_valgrind(tmp_path):
    rows = run(*VALGRIND, *c_program(C / "examples/dungeon.c", tmp_path)).splitlines()
    assert len(rows) == 16 and rows[0] == rows[-1] == "#" * 48
    assert "." in "".join(rows)


def test_the_header_keeps_its_promises_under_valgrind(tmp_path):
    run(*VALGRIND, *c_program(DRIVERS / "contract.c", tmp_path))


@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++", "c++11")])
def test_the_header_stands_alone(language, standard):
    flags = ["-fsyntax-only", "-Wall", "-pedantic", "-Werror", f"-std={standard}"]
    run("cc", *flags, "-x", language, C / "include/wavetile.h")


def test_the_csharp_example_prints_two_chunks(tmp_path):
    rows = run(*csharp_program(C / "csharp/Example.cs", tmp_path)).splitlines()
    assert [len(row) for row in rows] == [64] * 12


def test_the_csharp_wrapper_keeps_its_promises(tmp_path):
    run(*csharp_program(DRIVERS / "Contract.cs", tmp_path))

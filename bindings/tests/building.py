"""Builds and runs the programs in `drivers`."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BUILT = TARGET / "release"
DRIVERS = ROOT / "bindings/tests/drivers"
C = ROOT / "bindings/c"


def attempt(*command, cwd=ROOT):
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def run(*command, cwd=ROOT):
    ended = attempt(*command, cwd=cwd)
    assert ended.returncode == 0, f"{command}\n{ended.stdout}{ended.stderr}"
    return ended.stdout


def c_program(source, folder):
    program = folder / source.stem
    flags = ["-std=c99", "-g", "-Wall", "-Wextra", "-pedantic", "-Werror", "-pthread"]
    library = [f"-I{C / 'include'}", f"-L{BUILT}", f"-Wl,-rpath,{BUILT}", "-lwavetile"]
    run("cc", *flags, source, *library, "-o", program)
    return [program]


def csharp_program(source, folder):
    program = folder / f"{source.stem}.exe"
    run("mcs", "-warnaserror", "-optimize", C / "csharp/Wavetile.cs", source, f"-out:{program}")
    return ["env", f"LD_LIBRARY_PATH={BUILT}", "LC_ALL=C.UTF-8", "mono", program]

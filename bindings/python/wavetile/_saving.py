"""Writes files so that a failure leaves the old ones as they were."""

import os
import secrets
import shutil
from pathlib import Path

from ._errors import bad_input


def save(files: list[tuple[Path, bytes]], inputs: list[Path]) -> list[Path]:
    precious = {Path(path).resolve() for path in inputs if os.path.exists(path)}
    for path, _ in files:
        if Path(path).resolve() in precious:
            raise bad_input(
                f"{path} is also an input, and would be overwritten; choose another name"
            )
        if _is_read_only(Path(path)):
            raise bad_input(f"{path} is read-only; make it writable or choose another name")
    staged: dict[Path, Path] = {}
    try:
        for path, contents in files:
            target = Path(path).resolve()
            if target.exists() and not target.is_file():
                # A device or a pipe is never replaced.
                target.write_bytes(contents)
                continue
            if target.suffix == ".ldtkl":
                # An LDtk project keeps its level files in a folder of its own.
                target.parent.mkdir(exist_ok=True)
            staged[target] = target.with_name(f".wavetile-{secrets.token_hex(8)}.tmp")
            try:
                staged[target].write_bytes(contents)
            except OSError as error:
                error.filename = os.fspath(path)
                raise
            if target.exists():
                shutil.copymode(target, staged[target])
        for target, temporary in staged.items():
            temporary.replace(target)
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)
    return [Path(path) for path, _ in files]


def _is_read_only(path: Path) -> bool:
    """Renaming over a file takes no leave to write to it, and root has leave to write to any."""
    return path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))

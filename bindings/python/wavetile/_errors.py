"""Failures and warnings."""

import json
import sys
import warnings
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """Something to try. `options` carry it out, and are empty if it needs a person."""

    text: str
    options: dict[str, Any]

    def __str__(self) -> str:
        return self.text


class Error(Exception):
    """A job failed. `report` is what the command's `--json` prints."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return str(self.report["message"])

    @property
    def cell(self) -> tuple[int, int, int] | None:
        """The x, y and level of the cell in trouble."""
        cell = self.report.get("cell")
        return (cell["x"], cell["y"], cell["z"]) if cell else None

    @property
    def causes(self) -> list[str]:
        """The steering that led there, spelled as flags."""
        return list(self.report.get("constraints", []))

    @property
    def remedies(self) -> list[Remedy]:
        """What to try, the likeliest help first."""
        return [
            Remedy(it["text"], {key.replace("-", "_"): value for key, value in it["edits"].items()})
            for it in self.report.get("remedies", [])
        ]


class BadInput(Error, ValueError):
    """A file or an array is missing, malformed or over a limit."""


class BadUsage(Error, ValueError):
    """An option is wrong, or options do not go together."""


class Impossible(Error):
    """It is proved that no output exists, whatever the seed."""


class GaveUp(Error):
    """The work budget or the timeout ran out. An output may exist."""


class JobWarning(UserWarning):
    """The job can go on, but looks unwise."""


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    level = 1
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(message, JobWarning, stacklevel=level)


def parse(text: str) -> Error:
    report = json.loads(text)
    kinds = {
        "bad_input": BadInput,
        "bad_usage": BadUsage,
        "impossible": Impossible,
        "gave_up": GaveUp,
    }
    return kinds.get(report["status"], Error)(report)


def bad_usage(message: str) -> BadUsage:
    return BadUsage({"status": "bad_usage", "message": message})


def bad_input(message: str) -> BadInput:
    return BadInput({"status": "bad_input", "message": message})

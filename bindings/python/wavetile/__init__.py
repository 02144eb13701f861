"""Wave Function Collapse: a small sample or tile set in, a large texture or tile map out.

Options are the keys of a job file, with underscores. `wavetile generate --help` lists them.
"""

from ._errors import BadInput, BadUsage, Error, GaveUp, Impossible, JobWarning, Remedy
from ._functions import check, generate, run
from ._model import Model
from ._native import VERSION
from ._result import Result

__version__ = VERSION

__all__ = [
    "BadInput",
    "BadUsage",
    "Error",
    "GaveUp",
    "Impossible",
    "JobWarning",
    "Model",
    "Remedy",
    "Result",
    "check",
    "generate",
    "run",
]

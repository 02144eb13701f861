"""Puts a picture's numbers, of any type and range, on the library's 16 bits, and takes them off."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import bad_input

Array: TypeAlias = NDArray[Any]

FULL = 65535
"""The largest value of a 16-bit channel."""
WIDEN = 257
"""An 8-bit channel times this is the same brightness in 16 bits."""

_ENOUGH_SHADES = 256
"""Floats that keep this many shades apart are not flattened by rounding."""


@dataclass(frozen=True, eq=False)
class Scale:
    """`low` is black and `high` is white. A `step` of `WIDEN` keeps to 8 bits."""

    low: float
    high: float
    step: int
    values: Array
    """The distinct numbers of the samples, which come back exactly."""

    @staticmethod
    def of(numbers: Array, is_grey: bool) -> "Scale":
        """The first of the usual scales that suits the numbers. Grey may have any range."""
        values = np.unique(numbers)
        if not np.isfinite(values).all():
            raise bad_input("a picture has NaN or infinite values; replace them with numbers")
        is_float = values.dtype.kind == "f"
        is_16_bit = values.dtype.kind == "u" and values.dtype.itemsize == 2
        low, high = (float(values[0]), float(values[-1])) if values.size else (0, 0)
        ranges: list[tuple[float, float, int]]
        if values.dtype.kind == "b":
            ranges = [(0, 1, WIDEN)]
        elif not is_grey and is_float:
            ranges = [(0, 1, WIDEN), (0, 1, 1)]
        elif not is_grey:
            ranges = [(0, 255, WIDEN), (0, FULL, 1)]
        elif is_16_bit:
            ranges = [(0, FULL, 1)]
        elif is_float:
            ranges = [(0, 1, 1), (0, 255, 1), (min(low, 0) if low == high else low, high, 1)]
        else:
            ranges = [(0, 255, WIDEN), (0, FULL, 1), (min(low, 0) if low == high else low, high, 1)]
        scales = [Scale(*bounds, values) for bounds in ranges]
        holding = [scale for scale in scales if scale.low <= low and high <= scale.high]
        if not holding:
            raise scales[-1]._outside()
        for scale in holding:
            if scale._keeps_apart():
                return scale
        raise bad_input(
            f"a picture has values from {low:g} to {high:g}, and some lie too close for 16 bits to "
            "tell apart; replace outliers, such as a mark for no data, or give it as a map"
        )

    def encode(self, numbers: Array) -> Array:
        fractions = (numbers.astype(float) - self.low) / ((self.high - self.low) or 1)
        if not ((fractions >= 0) & (fractions <= 1)).all():
            raise self._outside()
        return np.asarray(np.rint(fractions * (FULL // self.step)) * self.step, np.uint16)

    def decode(self, channels: Array) -> Array:
        even = np.linspace(self.low, self.high, FULL + 1)
        table = (even if self.values.dtype.kind == "f" else np.rint(even)).astype(self.values.dtype)
        table[self.encode(self.values)] = self.values
        return np.asarray(table[channels])

    def _keeps_apart(self) -> bool:
        shades = len(np.unique(self.encode(self.values)))
        if self.values.dtype.kind == "f" and self.step == 1:
            return shades > min(len(self.values) / 2, _ENOUGH_SHADES) or shades == 0
        return shades == len(self.values)

    def _outside(self) -> Exception:
        return bad_input(
            f"a picture of type {self.values.dtype} has channels from {self.low:g} to "
            f"{self.high:g} here; scale it"
        )

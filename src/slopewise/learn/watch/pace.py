"""The automatic speed: slow at first, and through the interesting part in ten seconds."""

import math
from dataclasses import dataclass

SECONDS = 10.0
_FIRST_SPEED = 2.0  # steps a second
_SLOWEST = 0.7
_HURRY = 1.5  # after the interesting part, the speed grows e-fold this many times a second


@dataclass(frozen=True)
class Pace:
    horizon: float
    first_speed: float
    growth: float

    @classmethod
    def through(cls, horizon: float, step: float = 1) -> "Pace":
        """`step` is the size of the smallest step, in the horizon's unit."""
        first = min(max(horizon / SECONDS, _SLOWEST * step), _FIRST_SPEED * step)
        ratio = horizon / (first * SECONDS)
        exponent = 0.0
        if ratio > 1.01:  # solve (eˣ − 1)/x = ratio
            exponent = 2 * math.log(ratio)
            for _ in range(30):
                exponent = math.log1p(ratio * exponent)
        return cls(horizon, first, exponent / SECONDS)

    def speed(self, done: float) -> float:
        return self.first_speed + self.growth * done + _HURRY * max(0.0, done - self.horizon)

"""Shows the progress and the warnings of a long call. The native module calls this on the caller's thread."""

import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

Progress = bool | Callable[[str, float], object] | None
_SECONDS_BEFORE_A_BAR = 1.0


class Display:
    def __init__(self, choice: Progress) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._choice = is_watched if choice is None else choice
        self._bar: Any = None

    def update(self, activity: str, fraction: float, seconds: float) -> None:
        if callable(self._choice):
            self._choice(activity, fraction)
        elif self._choice and seconds >= _SECONDS_BEFORE_A_BAR:
            if self._bar is None:
                from tqdm import tqdm

                self._bar = tqdm(total=1.0, leave=False, bar_format="{percentage:3.0f}%|{bar:24}| {desc}")
            self._bar.n = fraction
            self._bar.set_description_str(f"{activity}, {seconds:.0f} s")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def warn(message: str) -> None:
    """The warning points at the nearest line outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)

"""The outline of a solver. It answers with the instance itself, so it is rejected until you write `answer_to`."""

from typing import Any

import numpy as np


def answer_to(instance: bytes) -> bytes:
    return instance


def solve(instance: Any, call: Any) -> dict[str, np.ndarray]:
    return {"solution": np.frombuffer(answer_to(instance.instance.tobytes()), np.uint8)}

"""Finds a contraction order with cotengra, which we partition for. It needs: pip install seedjudge cotengra optuna"""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Any

import cotengra
from cotengra.core import PartitionTreeBuilder
from cotengra.hyperoptimizers.hyper import register_hyper_function

import seedjudge

Network = tuple[list[list[str]], list[str], dict[str, int]]


def membership(
    inputs: Sequence[Sequence[str]],
    output: Sequence[str],
    size_dict: Mapping[str, float],
    parts: int,
    imbalance: float,
    seed: random.Random,
    **_: Any,
) -> list[int]:
    """Tensors are nodes, and each index is an edge that weighs the logarithm of its size."""
    if parts >= len(inputs):
        return list(range(len(inputs)))
    tensors: dict[str, list[int]] = {}
    for tensor, indices in enumerate(inputs):
        for index in indices:
            tensors.setdefault(index, []).append(tensor)
    weights = [max(1, round(8 * math.log2(size_dict[index]))) for index in tensors]
    found = seedjudge.partition(
        tensors.values(),
        parts,
        imbalance,
        nodes=len(inputs),
        edge_weights=weights,
        seed=seed.getrandbits(64),
        threads=1,
    )
    return list(found.tolist())


register_hyper_function(
    "seedjudge",
    PartitionTreeBuilder(membership).trial_fn,
    space={
        "random_strength": {"type": "FLOAT_EXP", "min": 0.01, "max": 10.0},
        "cutoff": {"type": "INT", "min": 10, "max": 40},
        "imbalance": {"type": "FLOAT", "min": 0.01, "max": 1.0},
        "imbalance_decay": {"type": "FLOAT", "min": -5, "max": 5},
        "parts": {"type": "INT", "min": 2, "max": 16},
        "parts_decay": {"type": "FLOAT", "min": 0.0, "max": 1.0},
    },
)


def random_circuit(side: int, depth: int, seed: int) -> Network:
    """One amplitude of a circuit on a square of qubits. Each layer has one of four couplings, at random."""
    draw = random.Random(seed)
    wires: dict[tuple[int, int], list[str]] = {}
    inputs: list[list[str]] = []
    sizes: dict[str, int] = {}
    way = 0
    for _ in range(depth):
        way = (way + draw.randrange(1, 4)) % 4
        for line in range(side):
            for place in range((line + way) % 2, side - 1, 2):
                inputs.append(gate := [])
                for qubit in ((line, at) if way < 2 else (at, line) for at in (place, place + 1)):
                    if qubit in wires:
                        sizes[index := cotengra.get_symbol(len(sizes))] = 2
                        wires[qubit].append(index)
                        gate.append(index)
                    wires[qubit] = gate
    return inputs, [], sizes


if __name__ == "__main__":
    network = random_circuit(side=6, depth=12, seed=1)
    ours = cotengra.HyperOptimizer(methods=["seedjudge"], max_repeats=24, parallel=False, on_trial_error="raise")
    cost, greedy = ours.search(*network).contraction_cost(), cotengra.array_contract_tree(*network, optimize="greedy")
    print(f"{cost:.3g} multiplications, against {greedy.contraction_cost():.3g} in the greedy order")

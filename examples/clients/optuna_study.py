"""Tunes a solver's settings with Optuna, on the score of a run. It needs: pip install seedjudge optuna"""

from typing import Any

import numpy as np
import optuna

import seedjudge

TRACK = "n_h_edges=2000"


def relabel(graph: Any, call: seedjudge.Call) -> Any:
    """Starts from equal parts, and then lets nodes of two parts swap if each has more edges into the other part."""
    random = np.random.default_rng(call.seed)
    parts = random.permutation(graph.nodes) % graph.parts
    sizes = np.diff(graph.edge_offsets)
    edge_of_pin = np.repeat(np.arange(graph.edges), sizes)
    pull = sizes[edge_of_pin, None] ** -float(call.settings["damping"])
    for _ in range(20):
        counts = np.zeros((graph.edges, graph.parts))
        np.add.at(counts, (edge_of_pin, parts[graph.pins]), 1)
        others = counts[edge_of_pin] - np.eye(graph.parts)[parts[graph.pins]]
        liking = np.zeros((graph.nodes, graph.parts))
        np.add.at(liking, graph.pins, others * pull)
        for _ in range(40):
            one, other = random.permutation(graph.nodes)[: graph.nodes // 2 * 2].reshape(2, -1)
            gain = liking[one, parts[other]] + liking[other, parts[one]]
            gain -= liking[one, parts[one]] + liking[other, parts[other]]
            swaps = (gain > 0) & (random.random(len(gain)) < float(call.settings["eagerness"]))
            parts[one[swaps]], parts[other[swaps]] = parts[other[swaps]], parts[one[swaps]]
    return parts


def objective(trial: optuna.Trial) -> float:
    settings = {"damping": trial.suggest_float("damping", 0, 3), "eagerness": trial.suggest_float("eagerness", 0.02, 1)}
    score = seedjudge.run("hypergraph", TRACK, "tuning", nonces=range(2), solver=relabel, settings=settings).score
    assert score is not None
    return score


if __name__ == "__main__":
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1, n_startup_trials=4))
    study.enqueue_trial({"damping": 0, "eagerness": 1})
    study.optimize(objective, n_trials=8)

    # Instances that the study has not seen say whether the gain is real.
    first, best = (
        seedjudge.run("hypergraph", TRACK, "held out", nonces=range(8), solver=relabel, settings=trial.params)
        for trial in (study.trials[0], study.best_trial)
    )
    print(seedjudge.compare(first, best))

"""Prints the results of run.py beside their targets, and plots performance profiles."""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median


@dataclass(frozen=True)
class Mean:
    km1: float
    seconds: float
    runs: int
    invalid: int


@dataclass(frozen=True)
class Target:
    """Bounds on our figures over the peer's: km1 in the geometric mean and at worst, and time in the mean."""

    entry: str
    peer: str
    km1: float
    worst: float
    time: float


TARGETS = (
    Target("gpu-default", "mtkahypar-quality", 0.96, 1.05, 1 / 3),
    Target("gpu-fast", "mtkahypar-default", 0.98, 1.15, 1 / 2),
    Target("gpu-best", "mtkahypar-highest_quality", 0.95, 1.01, 1),
    Target("cpu-default", "mtkahypar-quality", 0.98, 1.08, 1),
)
# By TIG's track, km1 and seconds on an H200: bounds for the default effort, and for the fast one.
TIG_TARGETS = {
    edges: {"gpu-default": (km1, seconds / 2), "gpu-fast": (1.01 * km1, fast_seconds)}
    for edges, km1, seconds, fast_seconds in (
        (10_000, 13809, 0.67, 0.064),
        (20_000, 26657, 0.78, 0.070),
        (50_000, 65296, 0.92, 0.077),
        (100_000, 130087, 1.31, 0.126),
        (200_000, 261058, 2.05, 0.227),
    )
}

Suite = dict[str, dict[str, Mean]]  # By input, then by entry.


def read_means(files: list[Path]) -> dict[str, Suite]:
    """Geometric means over the seeds. A km1 of 0 counts as 1."""
    runs = defaultdict(list)
    for record in (json.loads(line) for file in files for line in file.read_text().splitlines()):
        suite = f"{record['suite']}, {record['cores']} cores"
        runs[suite, f"{record['input']} k={record['parts']}", record["entry"]].append(record)
    suites: dict[str, Suite] = defaultdict(lambda: defaultdict(dict))
    for (suite, name, entry), records in runs.items():
        km1 = geometric_mean(max(1, record["km1"]) for record in records)
        seconds = geometric_mean(record["seconds"] for record in records)
        suites[suite][name][entry] = Mean(km1, seconds, len(records), sum(not record["valid"] for record in records))
    return suites


def print_means(suite: Suite) -> None:
    entries = sorted({entry for means in suite.values() for entry in means})
    print("| km1, seconds |", " | ".join(entries), "|\n" + "|---" * (1 + len(entries)) + "|")
    for name, means in suite.items():
        cells = (f"{means[entry].km1:.0f}, {means[entry].seconds:.3g}" if entry in means else "" for entry in entries)
        print("|", name, "|", " | ".join(cells), "|")
    for entry in entries:
        own = [means[entry] for means in suite.values() if entry in means]
        print(f"{entry}: {sum(mean.runs for mean in own)} runs, {sum(mean.invalid for mean in own)} invalid")


def judged(figure: float, bound: float) -> str:
    return f"{figure:.6g} (target {bound:.6g}, {'met' if figure <= bound else 'MISSED'})"


def pairs_for(target: Target, suite: Suite) -> dict[str, tuple[Mean, Mean]]:
    both = {target.entry, target.peer}
    return {name: (means[target.entry], means[target.peer]) for name, means in suite.items() if both <= means.keys()}


def print_target(target: Target, suite: Suite) -> None:
    pairs = pairs_for(target, suite)
    if not pairs:
        return
    km1 = {name: ours.km1 / peer.km1 for name, (ours, peer) in pairs.items()}
    seconds = geometric_mean(ours.seconds / peer.seconds for ours, peer in pairs.values())
    worst = max(km1, key=km1.__getitem__)
    print(f"{target.entry} over {target.peer}, {len(pairs)} cases, {sum(ratio > 1 for ratio in km1.values())} lost:")
    print(f"  km1 {judged(geometric_mean(km1.values()), target.km1)}, median {median(km1.values()):.3f}")
    print(f"  worst {judged(km1[worst], target.worst)}, on {worst}")
    print(f"  time {judged(seconds, target.time)}")


def print_tig_targets(suite: Suite) -> None:
    for edges, bounds in TIG_TARGETS.items():
        for entry, (km1, seconds) in bounds.items():
            if mean := suite.get(f"{edges} k=64", {}).get(entry):
                print(f"{entry} on {edges}: km1 {judged(mean.km1, km1)}, seconds {judged(mean.seconds, seconds)}")


def plot(suites: dict[str, Suite], file: Path) -> None:
    """For each target, the share of cases on which each side is within some margin of the better of the two."""
    from matplotlib import pyplot

    contests = [(title, target, pairs_for(target, suite)) for title, suite in suites.items() for target in TARGETS]
    contests = [contest for contest in contests if contest[2]]
    if not contests:
        return
    size = (3.3 * len(contests), 3.2)
    figure, panels = pyplot.subplots(1, len(contests), figsize=size, layout="constrained", squeeze=False, sharey=True)
    for panel, (title, target, pairs) in zip(panels[0], contests, strict=True):
        widest = 25
        for side, (label, colour) in enumerate(((target.entry, "tab:green"), (target.peer, "tab:red"))):
            margins = sorted(100 * pair[side].km1 / min(mean.km1 for mean in pair) - 100 for pair in pairs.values())
            shares = [100 * (rank + 1) / len(margins) for rank in range(len(margins))]
            panel.step([*margins, max(widest, *margins)], [*shares, 100], where="post", color=colour, label=label)
        panel.set(title=title, xlabel="km1 above the better of the two, %", xlim=(0, widest), ylim=(0, 102))
        panel.legend(fontsize=8, loc="lower right")
    panels[0][0].set(ylabel="cases, %")
    figure.savefig(file, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--plot", type=Path, help="a PNG, SVG or PDF file")
    arguments = parser.parse_args()
    suites = read_means(arguments.results)
    for title, suite in suites.items():
        print(f"\n## {title}\n")
        print_means(suite)
        print_tig_targets(suite)
        for target in TARGETS:
            print_target(target, suite)
    if arguments.plot:
        plot(suites, arguments.plot)


if __name__ == "__main__":
    main()

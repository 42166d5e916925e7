"""Prints the results of run.py beside their targets, and plots quality against time."""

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
    suites: tuple[str, ...]
    entry: str
    km1_peer: str
    km1_ratio: float
    time_peer: str
    time_ratio: float | None


REAL = ("circuits", "matrices", "mesh")
TARGETS = (
    Target(("tig",), "gpu-fast", "prototype-quick", 1.01, "prototype-quick", 0.1),
    Target(("tig",), "gpu-default", "prototype-quick", 1, "prototype-quick", 1),
    Target(("tig",), "gpu-default", "prototype-long", 1, "prototype-quick", 1),
    Target(("tig",), "gpu-best", "prototype-long", 0.995, "prototype-long", None),
    Target(("tig",), "cpu-default", "mtkahypar-default", 0.95, "mtkahypar-default", 1),
    Target(("tig",), "cpu-default", "prototype-quick", 1.03, "prototype-quick", None),
    Target(REAL, "gpu-default", "mtkahypar-quality", 1, "mtkahypar-quality", 1 / 3),
    Target(REAL, "gpu-best", "mtkahypar-quality", 0.98, "mtkahypar-quality", None),
    Target(REAL, "cpu-default", "mtkahypar-default", 1, "mtkahypar-default", 2),
)

Suite = dict[str, dict[str, Mean]]  # By input, then by entry.


def read_means(file: Path) -> dict[str, Suite]:
    """Geometric means over the seeds. A km1 of 0 counts as 1."""
    runs = defaultdict(list)
    for record in map(json.loads, file.read_text().splitlines()):
        runs[record["suite"], f"{record['input']} k={record['parts']}", record["entry"]].append(record)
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


def print_target(target: Target, suite: Suite) -> None:
    rows = [means for means in suite.values() if {target.entry, target.km1_peer, target.time_peer} <= means.keys()]
    if not rows:
        return
    km1 = [means[target.entry].km1 / means[target.km1_peer].km1 for means in rows]
    seconds = [means[target.entry].seconds / means[target.time_peer].seconds for means in rows]
    for what, peer, ratios, bound in (
        ("km1", target.km1_peer, km1, target.km1_ratio),
        ("time", target.time_peer, seconds, target.time_ratio),
    ):
        if bound is not None:
            mean = geometric_mean(ratios)
            verdict = "met" if mean <= bound else "MISSED"
            within = sum(ratio <= bound for ratio in ratios)
            print(f"{target.entry} {what} over {peer}: {mean:.4f}, target {bound:.3g}, {verdict};", end=" ")
            print(f"{within} of {len(ratios)} inputs within it, median {median(ratios):.4f}, worst {max(ratios):.4f}")


def plot(suites: dict[str, Suite], file: Path) -> None:
    """A point per entry: geometric means over the inputs, with km1 relative to the best entry on each."""
    from matplotlib import pyplot

    colours = {"gpu": "tab:green", "cpu": "tab:blue", "mtkahypar": "tab:red", "prototype": "tab:gray"}
    figure, panels = pyplot.subplots(
        1, len(suites), figsize=(3.6 * len(suites), 3.4), layout="constrained", squeeze=False
    )
    for panel, (title, suite) in zip(panels[0], suites.items(), strict=True):
        rows = list(suite.values())
        entries = set.intersection(*(set(means) for means in rows))
        points = sorted(
            (
                geometric_mean(means[entry].seconds for means in rows),
                100 * geometric_mean(means[entry].km1 / min(mean.km1 for mean in means.values()) for means in rows)
                - 100,
                *entry.split("-"),
            )
            for entry in entries
        )
        for family, colour in colours.items():
            own = [point for point in points if point[2] == family]
            if own:
                panel.plot([point[0] for point in own], [point[1] for point in own], "o-", color=colour, label=family)
            offset = (-14, -13) if family == "gpu" else (4, 4)  # Its line runs just under the others.
            for seconds, excess, _, variant in own:
                panel.annotate(variant, (seconds, excess), offset, textcoords="offset points", fontsize=8, color=colour)
        panel.set(title=title, xscale="log", xlabel="seconds", ylabel="km1 above the best, %")
        panel.margins(0.3)
        panel.tick_params(which="minor", labelbottom=False)
        panel.legend(fontsize=8)
    figure.savefig(file, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--plot", type=Path, help="a PNG, SVG or PDF file")
    arguments = parser.parse_args()
    suites = read_means(arguments.results)
    for title, suite in suites.items():
        print(f"\n## {title}\n")
        print_means(suite)
        for target in TARGETS:
            if title in target.suites:
                print_target(target, suite)
    if arguments.plot:
        plot(suites, arguments.plot)


if __name__ == "__main__":
    main()

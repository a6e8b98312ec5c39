#!/usr/bin/env python3
"""Rescores the corpus and the applications, and redraws docs/accuracy.md. Run it from the project's root.

    accuracy.py [--scores FILE]

Needs numpy and matplotlib. WARPSIM names the command (default ./warpsim). With --scores, each case's result is kept
in FILE as it finishes, and cases already there are not run again.
"""

import argparse
import json
import re
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt

import score
import workload

PAGE = Path("docs/accuracy.md")
PLOT = Path("docs/accuracy.svg")
INSTRUCTIONS = "smsp__inst_executed.sum"
WORST_CASES = 15


@dataclass(frozen=True)
class Suite:
    title: str
    folder: str
    recording: str
    marker: str
    colour: str
    arch: str = "h100"


SUITES = [
    Suite("Held out", "corpus/held-out", "corpus/recorded/h100-held-out.json", "^", "#d9531e"),
    Suite("Modern", "corpus/modern", "corpus/recorded/h100-modern.json", "D", "#b8860b"),
    Suite("Workloads", "corpus/workloads", "corpus/recorded/h100-workloads.json", "P", "#1b9aaa"),
    Suite("Applications", "corpus/apps", "corpus/recorded/h100-apps.json", "s", "#2f6fd0"),
    Suite("More applications", "corpus/apps/held-out", "corpus/recorded/h100-apps.json", "*", "#6f9fe8"),
    Suite("Kernels", "corpus/kernels", "corpus/recorded/h100.json", "o", "#8c96a3"),
    Suite("Valley", "corpus/valley", "corpus/recorded/h100.json", "x", "#2f9e73"),
    Suite("H200", "corpus/apps/held-out", "corpus/recorded/h200.json", "v", "#8a4fbf", "h200"),
]
ROWS = {
    "time": "Time, mean absolute error",
    "timeMedian": "Time, median absolute error",
    "timeBias": "Time, mean signed error",
    "timeWithin25": "Time within 25%",
    "bestPicked": "Families whose predicted best is within 3% of the best",
    "instructions": "Machine instructions, mean absolute error",
    "l1HitRate": "L1 hit rate, mean error in points",
    "l2Read": "L2 reads, mean absolute error",
    "l2Write": "L2 writes, mean absolute error",
    "dramRead": "DRAM reads, mean absolute error",
    "correct": "Results correct",
    "global": "Global requests and sectors within 1%",
    "shared": "Shared wavefronts within 5%",
    "local": "Local sectors within 10%",
    "occupancy": "Occupancy limits exact",
}


def score_case(path: Path, recorded: dict, arch: str) -> dict:
    """The scorer's own row, with what the same run's report and the recording say about the time."""
    launch: dict = {}
    run_warpsim = score.warpsim

    def keeping_report(*args: object) -> subprocess.CompletedProcess:
        run = run_warpsim(*args)
        if run.returncode == 0:
            launch.update(workload.load(Path(str(args[args.index("--json") + 1])))["launches"][0])
        return run

    with mock.patch.object(score, "warpsim", keeping_report):
        row = score.score_kernel(path, recorded, arch)
    want = recorded["metrics"]
    row["instructions"] = launch.get("metrics", {}).get(INSTRUCTIONS, 0) / want[INSTRUCTIONS] - 1
    stalls = {match[1]: value for name, value in want.items() if (match := re.search(r"stalled_(\w+)_per_issue", name))}
    return {"row": row, "measuredNs": want[score.TIME], "stall": max(stalls, key=lambda name: stalls[name]).replace("_", " ")}


def score_suites(saved: Path | None) -> dict[str, dict[str, dict]]:
    scores = workload.load(saved) if saved and saved.exists() else {}
    for suite in SUITES:
        recorded, cases = workload.load(Path(suite.recording))["cases"], scores.setdefault(suite.title, {})
        for path in workload.find_cases([suite.folder]):
            if path.stem not in cases:
                cases[path.stem] = score_case(path, recorded[path.stem], suite.arch)
                print(f"{path.stem:34} {score.describe(cases[path.stem]['row'])}", flush=True)
                if saved:
                    saved.write_text(json.dumps(scores))
    return scores


def table(header: list[str], rows: list[list[str]], text_columns: set[int]) -> str:
    rule = ["---" if column in text_columns else "--:" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def summary_table(scores: dict[str, dict[str, dict]]) -> str:
    summaries = []
    for suite in SUITES:
        rows = {name: case["row"] for name, case in scores[suite.title].items()}
        summaries.append(score.summarise(rows) | {"timeMedian": statistics.median(abs(row["time"]) for row in rows.values())})
        if (families := Path(suite.folder, "families.txt")).exists():
            summaries[-1]["bestPicked"] = score.best_picked(rows, workload.load(Path(suite.recording))["cases"], families)
    lines = [["Cases", *(str(summary["cases"]) for summary in summaries)]]
    for key, title in ROWS.items():
        unit = "" if key == "l1HitRate" else "%"
        lines.append([title, *(f"{100 * summary[key]:.1f}{unit}" if key in summary else "" for summary in summaries)])
    return table(["", *(suite.title for suite in SUITES)], lines, {0})


def worst_table(scores: dict[str, dict[str, dict]]) -> str:
    cases = [(name, title, case) for title, suite in scores.items() for name, case in suite.items()]
    cases.sort(key=lambda entry: -abs(entry[2]["row"]["time"]))
    lines = []
    for name, title, case in cases[:WORST_CASES]:
        row = case["row"]
        hit_rate = f"{100 * row['l1HitRate']:+.0f}" if "l1HitRate" in row else ""
        lines.append([f"`{name}`", title, f"{case['measuredNs'] / 1000:.1f}", f"{row['time']:+.0%}", f"{row['instructions']:+.0%}",
                      hit_rate, f"{row['l2Read']:+.0%}", row.get("problem", case["stall"])])
    header = ["Case", "Set", "Measured, µs", "Time", "Instructions", "L1 hits, points", "L2 reads", "The hardware's main stall"]
    return table(header, lines, {0, 1, 7})


def draw(scores: dict[str, dict[str, dict]]) -> None:
    plt.rcParams.update({"svg.hashsalt": "warpsim", "svg.fonttype": "none"})
    figure, axes = plt.subplots(figsize=(6.4, 6.4))
    times = [case["measuredNs"] / 1000 for suite in scores.values() for case in suite.values()]
    span = (min(times) / 1.5, max(times) * 1.5)
    axes.fill_between(span, [0.75 * t for t in span], [1.25 * t for t in span], color="#eceff3", label="Within 25%")
    axes.plot(span, span, color="#5b6470", linewidth=0.8)
    for suite in SUITES:
        measured = [case["measuredNs"] / 1000 for case in scores[suite.title].values()]
        predicted = [case["measuredNs"] / 1000 * (1 + case["row"]["time"]) for case in scores[suite.title].values()]
        axes.scatter(measured, predicted, s=18, marker=suite.marker, color=suite.colour, label=suite.title)
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span, xlabel="Measured, µs", ylabel="Predicted, µs")
    ticks = [tick for tick in (2, 5, 10, 20, 50, 100, 200, 500, 1000) if span[0] <= tick <= span[1]]
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.set_yticks(ticks, list(map(str, ticks)))
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(PLOT, bbox_inches="tight", metadata={"Date": None, "Creator": None})


def replace_section(page: str, name: str, text: str) -> str:
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    return f"{page[:page.index(start)]}{start}\n{text}\n{page[page.index(end):]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scores", type=Path)
    scores = score_suites(parser.parse_args().scores)
    draw(scores)
    summary = summary_table(scores)
    PAGE.write_text(replace_section(replace_section(PAGE.read_text(), "summary", summary), "worst cases", worst_table(scores)))
    print(summary)


if __name__ == "__main__":
    main()

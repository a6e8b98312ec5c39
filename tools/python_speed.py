#!/usr/bin/env python3
"""Times Triton and Numba scripts under warpsim and under the framework's own interpreter. Run it from the project's root.

A script's name starts with its framework's. It checks its own results, and prints PASS. Each figure is the median of whole
processes that take turns, after one run that fills the compilers' caches. GPU_PYTHON names a Python that has the frameworks.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

WARPSIM = os.environ.get("WARPSIM", "./warpsim")
PYTHON = os.environ.get("GPU_PYTHON", sys.executable)
SCRIPTS = Path("corpus/speed/python")
INTERPRETERS = {"triton": "TRITON_INTERPRET", "numba": "NUMBA_ENABLE_CUDASIM"}


class Way(NamedTuple):
    command: list[str]
    variables: dict[str, str]


class Seconds(NamedTuple):
    wall: float
    cpu: float


def ways(script: Path) -> list[Way]:
    """The interpreter, warpsim's functional mode, and its default."""
    framework = script.stem.partition("_")[0]
    if framework not in INTERPRETERS:
        sys.exit(f"{script}: its name must start with triton_ or numba_")
    python = [PYTHON, str(script)]
    return [Way(python, {INTERPRETERS[framework]: "1"}),
            Way([WARPSIM, "exec", "--mode", "functional", "--", *python], {}),
            Way([WARPSIM, "exec", "--", *python], {})]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(way: Way) -> Seconds:
    environment = {name: value for name, value in os.environ.items() if name not in INTERPRETERS.values()} | way.variables
    wall, cpu = time.monotonic(), children_cpu()
    run = subprocess.run(way.command, env=environment, capture_output=True, text=True, check=False)
    if run.returncode or "PASS" not in run.stdout.split():
        sys.exit(f"{' '.join(way.command)} failed:\n{run.stdout}{run.stderr}")
    return Seconds(time.monotonic() - wall, children_cpu() - cpu)


def cell(runs: tuple[Seconds, ...]) -> str:
    return f"{statistics.median(run.wall for run in runs):.1f} ({statistics.median(run.cpu for run in runs):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="*", type=Path, default=sorted(SCRIPTS.glob("*.py")))
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 10))
    options = parser.parse_args()
    print("| seconds of wall (CPU) time | the framework's interpreter | `--mode functional` | default mode |\n|---|--:|--:|--:|")
    for script in options.scripts:
        all_ways = ways(script)
        measure(all_ways[1])
        rounds = [[measure(way) for way in all_ways] for _ in range(options.runs)]
        print(f"| `{script.name}` | {' | '.join(cell(runs) for runs in zip(*rounds))} |", flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Scores the simulator against what real hardware recorded. Run it from the project's root; needs numpy.

    score.py kernels  RECORDED.json CASE_OR_DIR... [--arch A]   results, counters, caches and time
    score.py instructions DIR                                   instruction results against DIR/h100.npz
    score.py faults   DIR                                       findings against DIR/expected.json
    score.py programs DIR                                       standard output against DIR/NAME.out
    score.py scripts  SCRIPT_OR_DIR...                          Python scripts that print PASS, run with $GPU_PYTHON

Prints a line per case and a summary. `--json FILE` saves both. WARPSIM names the command (default ./warpsim).
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import workload

WARPSIM = os.environ.get("WARPSIM", "./warpsim")
TIME = "gpu__time_duration.sum"
L1_LOADS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"
L1_HITS = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum"
# Error allowed, relative to a buffer's norm: ptxas fuses mul and add, and .approx is approximate.
TOLERANCE = {"f64": 1e-9, "f32": 2e-5, "f16": 1e-3, "bf16": 4e-3}
# A group matches on a case when each of its metrics is within this fraction of the recording.
GROUPS = {
    "global": (0.01, [f"l1tex__t_{unit}_pipe_lsu_mem_global_op_{op}.sum"
                      for unit in ("requests", "sectors") for op in ("ld", "st")]),
    "shared": (0.05, ["memory_l1_wavefronts_shared"]),
    "local": (0.10, [f"l1tex__t_sectors_pipe_lsu_mem_local_op_{op}.sum" for op in ("ld", "st")]),
    "occupancy": (0, [f"launch__occupancy_limit_{limit}" for limit in ("blocks", "registers", "warps")]),
}
# Mean absolute relative error. The floor keeps a few hundred sectors of instruction fetch from counting as a large error.
ERRORS = {
    "l2Read": ("lts__t_sectors_srcunit_tex_op_read.sum", 4096),
    "l2Write": ("lts__t_sectors_srcunit_tex_op_write.sum", 4096),
    "dramRead": ("dram__sectors_read.sum", 16384),
    "time": (TIME, 1),
}


def warpsim(*args: object, timeout: int = 300) -> subprocess.CompletedProcess:
    command = [WARPSIM, *map(str, args)]
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=timeout, check=False)
    except (subprocess.TimeoutExpired, OSError) as error:
        return subprocess.CompletedProcess(command, -1, "", str(error))


def complaint(run: subprocess.CompletedProcess) -> str:
    return f"exit {run.returncode}: {' '.join(run.stderr.split())[:160]}"


def same_output(data: np.ndarray, kind: str, want: dict, slack: float) -> bool:
    got = workload.summarise(data, kind)
    if got["sha256"] == want["sha256"] or kind not in TOLERANCE:
        return got["sha256"] == want["sha256"]
    tolerance, typical = TOLERANCE[kind] * slack, want["norm"] / len(data) ** 0.5
    samples = all(abs(g - w) <= 10 * tolerance * max(abs(w), typical) for g, w in zip(got["samples"], want["samples"]))
    sums = all(abs(g - w) <= tolerance * want["norm"] for g, w in zip(got["signedSums"], want["signedSums"]))
    return samples and sums and bool(np.isfinite(workload.decode(data, kind)).all())


def wrong_buffers(path: Path, dump: Path, outputs: dict) -> list[str]:
    """The buffers that differ from the recording. One that the hardware left unchanged must be unchanged."""
    case, wrong = workload.load(path), []
    slack = 500 if any(t.get("filter") == "linear" for t in case.get("textures", {}).values()) else 1  # 8-bit weights
    for name, spec in case.get("buffers", {}).items():
        file = dump / f"{name}.npy"
        data = np.load(file).reshape(-1).view(workload.DTYPES[spec["type"]]) if file.exists() else None
        if data is None or not (same_output(data, spec["type"], outputs[name], slack) if name in outputs
                                else data.tobytes() == workload.initial_data(spec, path.parent).tobytes()):
            wrong.append(name)
    return wrong


def score_kernel(path: Path, recorded: dict, arch: str) -> dict:
    """A case that fails to run is wrong on every count; so is a metric that the report lacks."""
    got, want = {}, recorded["metrics"]
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        run = warpsim("run", path, "--arch", arch, "--json", report, "--dump", folder)
        if run.returncode == 0:
            got = json.loads(report.read_text())["launches"][0]["metrics"]
            wrong = wrong_buffers(path, Path(folder), recorded["outputs"])
            row: dict = {"correct": not wrong} | ({"problem": f"wrong buffers: {wrong}"} if wrong else {})
        else:
            row = {"correct": False, "problem": complaint(run)}
    for group, (slack, metrics) in GROUPS.items():
        if any(want[m] or got.get(m) for m in metrics):
            row[group] = all(m in got and abs(got[m] - want[m]) <= slack * want[m] for m in metrics)
    if want[L1_LOADS]:
        known = got.get(L1_LOADS) and L1_HITS in got
        row["l1HitRate"] = got[L1_HITS] / got[L1_LOADS] - want[L1_HITS] / want[L1_LOADS] if known else 1.0
    for name, (metric, floor) in ERRORS.items():
        row[name] = (got[metric] - want[metric]) / max(want[metric], floor) if metric in got else 1.0
    return row


def agreeing(got: np.ndarray, want: np.ndarray, result: str, approximate: bool) -> np.ndarray:
    """Per operand: the same bits, or NaN on both sides, or, for an approximate instruction, nearly the same value."""
    kind = result.removesuffix("x2")
    if kind not in workload.FLOATS:
        return got == want
    g, w = (np.ascontiguousarray(a).view(workload.DTYPES[kind]).reshape(len(a), -1) for a in (got, want))
    same = g.view(f"u{g.itemsize}") == w.view(f"u{w.itemsize}")
    with np.errstate(all="ignore"):
        g, w = workload.decode(g, kind), workload.decode(w, kind)
        same |= np.isnan(g) & np.isnan(w)
        if approximate:
            same |= np.isclose(g, w, rtol=5e-5, atol=2e-6)
    return same.all(axis=1)


def score_instructions(folder: Path) -> Iterator[tuple[str, dict]]:
    recorded = np.load(folder / "h100.npz")
    for family, forms in workload.load(folder / "forms.json").items():
        want = recorded[family]
        with tempfile.TemporaryDirectory() as dump:
            run = warpsim("run", folder / f"{family}.json", "--dump", dump)
            got = np.load(Path(dump, "results.npy")).view("<u8").reshape(want.shape) if run.returncode == 0 else None
        for row, form in enumerate(forms):
            name = f"{family}/{row} {form['form']}"
            if got is None:
                yield name, {"correct": False, "problem": complaint(run)}
            elif len(bad := np.flatnonzero(~agreeing(got[row], want[row], form["result"], family == "approximate"))):
                at = bad[0]
                yield name, {"correct": False, "problem": f"{len(bad)} differ; thread {at}: {got[row, at]:#x}, not {want[row, at]:#x}"}
            else:
                yield name, {"correct": True}


def score_fault(path: Path, expected: dict) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        run = warpsim("run", path, "--check", "--arch", expected.get("arch", "h100"), "--json", report,
                      "--dump", folder, timeout=120)
        findings = json.loads(report.read_text())["findings"] if report.exists() else []
        values = {file.stem: np.load(file).tolist() for file in Path(folder).glob("*.npy") if file.stem in expected.get("values", {})}
    errors = [(f["kind"], f.get("line")) for f in findings if f["severity"] == "error"]
    if expected["kinds"]:
        found = any(kind in expected["kinds"] and line in expected["lines"] for kind, line in errors)
        row = {"caught": found and run.returncode == 1}
    else:
        row = {"quiet": not errors and run.returncode == 0}
    if "values" in expected:
        row["values"] = values == expected["values"]
    problem: dict = {"problem": f"wanted {expected['kinds']}, got {errors[:4] or complaint(run)}"} if not all(row.values()) else {}
    return row | problem


def build_options(path: Path) -> list[str]:
    """A first line of `// nvcc: FLAGS` may link libraries from the include/ and lib/ of CUDA_EXTRAS."""
    first = path.read_text().splitlines()[0]
    options = [f"--nvcc={flag}" for flag in first.split()[2:]] if first.startswith("// nvcc:") else []
    extras = os.environ.get("CUDA_EXTRAS")
    if options and extras:
        options += ["-I", f"{extras}/include", f"--nvcc=-L{extras}/lib", f"--nvcc=-Xlinker=--disable-new-dtags,-rpath={extras}/lib"]
    return options


def score_program(path: Path) -> dict:
    run = warpsim("exec", path, *build_options(path))
    same = run.returncode == 0 and run.stdout == path.with_suffix(".out").read_text()
    return {"correct": True} if same else {"correct": False, "problem": complaint(run) if run.returncode else "output differs"}


def score_script(path: Path) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        run = warpsim("exec", "--json", report, "--", os.environ.get("GPU_PYTHON", "python"), path)
        if run.returncode == 0 and "PASS" in run.stdout and workload.load(report)["launches"]:
            return {"correct": True}
    return {"correct": False, "problem": complaint(run) if run.returncode else "no PASS, or no launch in the report"}


def best_picked(rows: dict[str, dict], recorded: dict, families: Path) -> float:
    """The share of families in which the variant predicted to be fastest is within 3% of the fastest on the hardware."""
    def picked(names: list[str]) -> bool:
        measured = {name: recorded[name]["metrics"][TIME] for name in names}
        choice = min(names, key=lambda name: measured[name] * (1 + rows[name]["time"]))
        return all(rows[name]["correct"] for name in names) and measured[choice] <= 1.03 * min(measured.values())
    return statistics.fmean(picked(line.split()) for line in families.read_text().splitlines() if line.strip())


def summarise(rows: dict[str, dict]) -> dict:
    """For a yes/no column the share of yes; for an error column the mean absolute error."""
    summary: dict = {"cases": len(rows)}
    for column in dict.fromkeys(c for row in rows.values() for c in row if c != "problem"):
        summary[column] = statistics.fmean(abs(row[column]) for row in rows.values() if column in row)
    if "time" in summary:
        summary["timeBias"] = statistics.fmean(row["time"] for row in rows.values())
        summary["timeWithin25"] = statistics.fmean(abs(row["time"]) <= 0.25 for row in rows.values())
    return summary


def describe(row: dict) -> str:
    def cell(name: str, value: float | bool | str) -> str:
        if isinstance(value, bool):
            return name if value else f"NOT-{name}"
        return f"{name} {value:+.1%}" if isinstance(value, float) else value
    return "  ".join(cell(name, value) for name, value in row.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["kernels", "instructions", "faults", "programs", "scripts"])
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--arch", default="h100")
    parser.add_argument("--json", type=Path)
    args = parser.parse_args()
    first = Path(args.paths[0])
    scored: Iterator[tuple[str, dict]]
    if args.what == "kernels":
        recorded = workload.load(first)["cases"]
        scored = ((p.stem, score_kernel(p, recorded[p.stem], args.arch)) for p in workload.find_cases(args.paths[1:]))
    elif args.what == "instructions":
        scored = score_instructions(first)
    elif args.what == "faults":
        scored = ((n, score_fault(first / f"{n}.json", e)) for n, e in workload.load(first / "expected.json").items())
    elif args.what == "scripts":
        scripts = [script for p in map(Path, args.paths) for script in (sorted(p.glob("*.py")) if p.is_dir() else [p])]
        scored = ((p.stem, score_script(p)) for p in scripts)
    else:
        scored = ((p.stem, score_program(p)) for p in sorted(first.glob("*.cu")))
    rows = {}
    for name, row in scored:
        rows[name] = row
        print(f"{name:34} {describe(row)}", flush=True)
    summary = summarise(rows)
    if args.what == "kernels" and (families := Path(args.paths[1], "families.txt")).exists():
        summary["bestPicked"] = best_picked(rows, recorded, families)
    print("  ".join(f"{k} {v}" if k == "cases" else f"{k} {v:.1%}" for k, v in summary.items()))
    if args.json:
        args.json.write_text(json.dumps({"summary": summary, "cases": rows}, indent=1))


if __name__ == "__main__":
    main()

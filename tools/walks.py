#!/usr/bin/env python3
"""Holds the advice to the walks of corpus/walks, in each of which a naive kernel is tuned by following it.

    walks.py [WALK...]

Prints each step's stated saving beside its gain on an H100. The status is 1 unless every step gets the advice that was followed
and gains by it, the median error is within 30%, each walk ends within 1.3 times its tuned version, and that version gets no advice.
Run it from the project's root; needs numpy. WARPSIM names the command (default ./warpsim).
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

import score
import workload

FOLDER = Path("corpus/walks")
RECORDED = Path("corpus/recorded/h100-walks.json")
MOST_ERROR, MOST_RATIO = 0.3, 1.3


def advice_by_step(walk: str, steps: list[str]) -> dict[str, list[dict]]:
    """Runs a walk's steps in one process. They share their source and buffers, and each starts with cold caches."""
    cases = [workload.load(FOLDER / f"{walk}-{step}.json") for step in steps]
    launches = [case["launches"][0] for case in cases]
    with tempfile.TemporaryDirectory() as folder:
        merged, report = Path(folder, "walk.json"), Path(folder, "report.json")
        merged.write_text(json.dumps(cases[0] | {"source": str((FOLDER / cases[0]["source"]).resolve()), "launches": launches}))
        run = score.warpsim("run", merged, "--caches", "cold", "--no-check", "--json", report)
        if run.returncode:
            sys.exit(f"{walk}: {score.complaint(run)}")
        findings = workload.load(report)["findings"]
    return {step: [found for found in findings if found.get("kernel") == launch["kernel"]] for step, launch in zip(steps, launches)}


def follow(walk: str, path: list[list[str]], recorded: dict, problems: list[str]) -> list[float]:
    """Prints a walk, adds what is wrong with it to `problems`, and returns the errors of its stated savings."""
    steps = [step[0] for step in path]
    advice = advice_by_step(walk, steps[:-1] + ["tuned"])
    micros = {step: recorded[f"{walk}-{step}"]["metrics"][score.TIME] / 1000 for step in steps + ["tuned"]}
    errors = []
    for (step, kind), after in zip(path[:-1], steps[1:]):
        given = [found for found in advice[step] if found["kind"] == kind]
        stated, gain = sum(found["savedNanos"] for found in given) / 1000, micros[step] - micros[after]
        how = "about" if given and all(found.get("savingTimed") for found in given) else "up to"
        errors.append(abs(stated / gain - 1))
        print(f"{walk:10} {step:17} {micros[step]:7.1f} us  {kind:17} {how} {stated:7.1f} us, gained {gain:7.1f} us", flush=True)
        if not given or gain <= 0:
            problems.append(f"{walk}-{step} gets no {kind} advice, or gains nothing by it")
    ratio = micros[steps[-1]] / micros["tuned"]
    print(f"{walk:10} {steps[-1]:17} {micros[steps[-1]]:7.1f} us  {ratio:.2f} times the tuned version")
    if ratio > MOST_RATIO:
        problems.append(f"{walk} ends at {ratio:.2f} times its tuned version")
    problems += [f"{walk}-tuned gets {found['kind']} advice" for found in advice["tuned"]]
    return errors


def main() -> None:
    walks, recorded = workload.load(FOLDER / "walks.json"), workload.load(RECORDED)["cases"]
    chosen = sys.argv[1:] or list(walks)
    if not set(chosen) <= set(walks):
        sys.exit(f"{__doc__}\nThe walks are {', '.join(walks)}.")
    problems: list[str] = []
    errors = [error for walk in chosen for error in follow(walk, walks[walk], recorded, problems)]
    print(f"steps {len(errors)}  median error {statistics.median(errors):.1%}  worst {max(errors):.1%}")
    if statistics.median(errors) > MOST_ERROR:
        problems.append("the stated savings are too far from the gains")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()

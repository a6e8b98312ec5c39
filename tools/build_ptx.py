#!/usr/bin/env python3
"""Compiles corpus sources to PTX as the committed files were, and updates `registers` in the workloads that use them.

    build_ptx.py SOURCE.cu...

Needs nvcc and ptxas, but no GPU. A changed kernel must be recorded again (record.py).
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def architecture(file: Path) -> str:
    return "-arch=sm_90a" if "sm_90a" in file.read_text() else "-arch=sm_90"


def compile_ptx(source: Path) -> Path:
    """Line information keeps only file names, so that the PTX is the same on every machine."""
    ptx = source.with_suffix(".ptx")
    subprocess.run(["nvcc", architecture(source), "-O3", "-lineinfo", "-ptx", source.name, "-o", ptx.name],
                   cwd=source.parent, check=True)
    ptx.write_text(re.sub(r'(\.file\s+\d+\s+")[^"]*/', r"\1", ptx.read_text()))
    return ptx


def registers(ptx: Path) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        log = subprocess.run(["ptxas", architecture(ptx), "-v", ptx, "-o", Path(folder, "out.cubin")],
                             capture_output=True, text=True, check=True).stderr
    return {name: int(used) for name, used in re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.DOTALL)}


def update_workloads(ptx: Path) -> None:
    used = registers(ptx)
    for path in ptx.parent.rglob("*-*.json"):
        text = path.read_text()
        case = json.loads(text)
        if (path.parent / case["source"]).resolve() == ptx.resolve():
            path.write_text(re.sub(r'"registers": \d+', f'"registers": {used[case["launches"][0]["kernel"]]}', text))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        update_workloads(compile_ptx(Path(argument)))

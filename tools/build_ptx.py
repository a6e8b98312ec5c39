#!/usr/bin/env python3
"""Compiles corpus sources to PTX as the committed files were, and updates `registers` in the workloads that use them.

    build_ptx.py SOURCE.cu...
    build_ptx.py SOURCE.asc...   (only sources with no __ubuf__ pointer, which `warpsim run` would rewrite)

Needs nvcc and ptxas, but no GPU. A changed kernel must be recorded again (record.py).
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ASCEND_HEADERS = Path(__file__).resolve().parents[1] / "sim-plugins/ascend/src/main/resources/io/github/warpsim/plugins/ascend/include"
ASCEND_FLAGS = ["-x", "cu", "-std=c++17", "-arch=compute_80", f"-I{ASCEND_HEADERS}", "-include", "warpsim_ascend/prelude.h"]


def architecture(file: Path) -> str:
    return "-arch=sm_90a" if "sm_90a" in file.read_text() else "-arch=sm_90"


def without_directories(ptx: str) -> str:
    """Line information keeps only file names, so that the PTX is the same on every machine."""
    return re.sub(r'(\.file\s+\d+\s+")[^"]*/', r"\1", ptx)


def compile_ptx(source: Path) -> Path:
    ptx = source.with_suffix(".ptx")
    flags = ASCEND_FLAGS if source.suffix == ".asc" else [architecture(source)]
    subprocess.run(["nvcc", *flags, "-O3", "-lineinfo", "-ptx", source.name, "-o", ptx.name],
                   cwd=source.parent, check=True)
    ptx.write_text(without_directories(ptx.read_text()))
    return ptx


def registers(ptx: Path) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        log = subprocess.run(["ptxas", architecture(ptx), "-v", ptx, "-o", Path(folder, "out.cubin")],
                             capture_output=True, text=True, check=True).stderr
    return {name: int(used) for name, used in re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.DOTALL)}


def update_workloads(ptx: Path) -> None:
    """Edits the text, to keep its layout: each launch has its "registers" after its "kernel"."""
    used = registers(ptx)
    launch = re.compile(r'("kernel": "([^"]+)"(?:(?!"kernel").)*?"registers": )\d+', re.DOTALL)
    for path in ptx.parent.rglob("*-*.json"):
        text = path.read_text()
        if (path.parent / json.loads(text).get("source", "")).resolve() == ptx.resolve():
            path.write_text(launch.sub(lambda found: f"{found[1]}{used[found[2]]}", text))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        compiled = compile_ptx(Path(argument))
        if not argument.endswith(".asc"):
            update_workloads(compiled)

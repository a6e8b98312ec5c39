#!/usr/bin/env python3
"""Compiles the Triton kernels of corpus sources to PTX and writes their workloads, each beside its source.

    build_triton.py SOURCE.py...

A source has a function `cases()`, which yields a `Case` for each workload. Kernels are specialised as at a launch: on aligned
pointers and on multiples of 16. Needs Triton 3.6 and ptxas, but no GPU. A changed kernel must be recorded again (record.py).
"""

import json
import re
import runpy
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import triton
from triton.backends.compiler import GPUTarget

import build_ptx

POINTERS = {"f16": "*fp16", "bf16": "*bf16", "f32": "*fp32", "f64": "*fp64", "e4m3": "*fp8e4nv",
            "s8": "*i8", "u8": "*u8", "s32": "*i32", "s64": "*i64"}


@dataclass
class Buffer:
    """Random in [low, high), or filled by the workload format's rule `init`, or zeros. The bounds of `e4m3` are on its bits."""

    kind: str
    count: int
    low: float = 0
    high: float = 0
    init: dict | None = None

    def spec(self, name: str) -> dict:
        random = {"random": {"seed": zlib.crc32(name.encode()) % 10000, "min": self.low, "max": self.high}}
        init = random if self.low < self.high else self.init
        return {"type": "u8" if self.kind == "e4m3" else self.kind, "count": self.count} | ({"init": init} if init else {})


class Case:
    """One launch. `settings` are the kernel's constants and Triton's options, such as `num_warps`."""

    def __init__(self, name: str, description: str, function: triton.JITFunction, grid: list[int], args: dict, **settings: Any) -> None:
        self.name, self.description, self.function, self.grid = name, description, function, grid
        self.args = {key: args[key] for key in function.arg_names if key in args}
        self.constants = {key: settings.pop(key) for key in function.arg_names if key not in args}
        self.options = settings

    def compile(self) -> Any:
        signature = {key: "i32" if isinstance(arg, int) else "fp32" if isinstance(arg, float) else POINTERS[arg.kind]
                     for key, arg in self.args.items()}
        aligned = {(self.function.arg_names.index(key),): [["tt.divisibility", 16]] for key, arg in self.args.items()
                   if signature[key].startswith("*") or isinstance(arg, int) and arg % 16 == 0}
        source = triton.compiler.ASTSource(self.function, signature | dict.fromkeys(self.constants, "constexpr"), self.constants, aligned)
        return triton.compile(source, target=GPUTarget("cuda", 90, 32), options=self.options)


def portable(ptx: str) -> str:
    """Drops comments, DWARF and directories; the line information stays."""
    ptx = re.sub(r"\.section\s+\.debug_\w+\s*\{[^}]*\}", "", re.sub(r"//.*", "", ptx))
    return "".join(line.rstrip() + "\n" for line in build_ptx.without_directories(ptx).splitlines() if line.strip())


def write(case: Case, source: Path) -> None:
    kernel = case.compile()
    ptx = source.with_name(f"{case.name}.ptx")
    ptx.write_text(portable(kernel.asm["ptx"]))
    buffers = {key: arg.spec(key) for key, arg in case.args.items() if not isinstance(arg, (int, float))}
    scratch_pointers = [None, None]
    launch = {"kernel": kernel.name, "grid": case.grid, "block": 32 * kernel.metadata.num_warps,
              "args": [key if key in buffers else arg for key, arg in case.args.items()] + scratch_pointers,
              "sharedBytes": kernel.metadata.shared, "registers": build_ptx.registers(ptx)[kernel.name]}
    about = json.dumps(f"Triton ({source.name}): {case.description}")
    lines = ",\n".join(f'    "{key}": {json.dumps(spec)}' for key, spec in buffers.items())
    ptx.with_suffix(".json").write_text(f'{{\n  "version": 1,\n  "description": {about},\n  "source": "{ptx.name}",\n'
                                        f'  "buffers": {{\n{lines}\n  }},\n  "launches": [\n    {json.dumps(launch)}\n  ]\n}}\n')
    print(f"{case.name}: {launch['registers']} registers, {launch['sharedBytes']} bytes of shared memory", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in map(Path, sys.argv[1:]):
        for each in runpy.run_path(str(path))["cases"]():
            write(each, path)

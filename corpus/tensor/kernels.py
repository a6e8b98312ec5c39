"""Triton kernels on tensor cores. Run in this folder, it writes their PTX and workloads; it needs no GPU."""

import json
import os
import re
import subprocess
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def attention(q, k, v, out, n, ROWS: tl.constexpr, STEP: tl.constexpr, WIDTH: tl.constexpr):
    head = tl.program_id(1) * n * WIDTH
    rows, across = tl.program_id(0) * ROWS + tl.arange(0, ROWS), tl.arange(0, WIDTH)
    query = tl.load(q + head + rows[:, None] * WIDTH + across[None, :])
    highest, weight = tl.full((ROWS,), -1e30, tl.float32), tl.zeros((ROWS,), tl.float32)
    total = tl.zeros((ROWS, WIDTH), tl.float32)
    for start in range(0, n, STEP):
        at = head + (start + tl.arange(0, STEP))[:, None] * WIDTH + across[None, :]
        scores = tl.dot(query, tl.trans(tl.load(k + at)))
        top = tl.maximum(highest, tl.max(scores, 1))
        weights, shrink = tl.exp2(scores - top[:, None]), tl.exp2(highest - top)
        total = tl.dot(weights.to(tl.float16), tl.load(v + at), total * shrink[:, None])
        highest, weight = top, weight * shrink + tl.sum(weights, 1)
    tl.store(out + head + rows[:, None] * WIDTH + across[None, :], (total / weight[:, None]).to(tl.float16))


@triton.jit
def product(a, b, out, n, TILE: tl.constexpr, STEP: tl.constexpr):
    rows, columns = tl.program_id(0) * TILE + tl.arange(0, TILE), tl.program_id(1) * TILE + tl.arange(0, TILE)
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, STEP):
        k = start + tl.arange(0, STEP)
        total = tl.dot(tl.load(a + rows[:, None] * n + k[None, :]), tl.load(b + columns[None, :] * n + k[:, None]), total)
    tl.store(out + rows[:, None] * n + columns[None, :], total.to(out.dtype.element_ty))


def kernel_registers(ptx: Path) -> int:
    log = subprocess.run(["ptxas", "-arch=sm_90a", "-v", ptx, "-o", os.devnull], capture_output=True, text=True, check=True)
    return int(re.findall(r"Used (\d+) registers", log.stderr)[0])


def write(name: str, description: str, function: triton.JITFunction, capability: int, kind: str, count: int, n: int,
          grid: list[int], warps: int, **constants: int) -> None:
    *inputs, output, _ = names = [argument for argument in function.arg_names if argument not in constants]
    pointer = "*" + {"f16": "fp16", "f32": "fp32"}.get(kind, kind)
    signature = dict.fromkeys(names, pointer) | {"n": "i32"} | dict.fromkeys(constants, "constexpr")
    source = triton.compiler.ASTSource(function, signature, constants,
                                       {(i,): [["tt.divisibility", 16]] for i in range(len(names))})
    kernel = triton.compile(source, target=GPUTarget("cuda", capability, 32), options={"num_warps": warps})
    Path(f"{name}.ptx").write_text(re.sub(r'(\.file\s+\d+\s+")[^"]*/', r"\1", kernel.asm["ptx"].split("\t.section")[0]))
    buffers = {x: {"type": kind, "count": count, "init": {"random": {"seed": seed, "min": -1, "max": 1}}}
               for seed, x in enumerate(inputs)} | {output: {"type": kind, "count": count}}
    launch = {"kernel": kernel.name, "grid": grid, "block": 32 * warps, "sharedBytes": kernel.metadata.shared,
              "args": [*buffers, n, None, None], "registers": kernel_registers(Path(f"{name}.ptx"))}
    case = {"version": 1, "description": description, "source": f"{name}.ptx", "buffers": buffers, "launches": [launch]}
    Path(f"{name}.json").write_text(json.dumps(case) + "\n")


if __name__ == "__main__":
    for target in (80, 90):
        write(f"attention-sm{target}", f"Triton for sm_{target}: attention over 16 heads of 512 x 64.", attention, target,
              "f16", 16 * 512 * 64, 512, [8, 16], 4, ROWS=64, STEP=64, WIDTH=64)
    write("product-bf16-sm90", "Triton for sm_90: bf16 product in 128 x 128 tiles.", product, 90, "bf16", 1024**2, 1024,
          [8, 8], 8, TILE=128, STEP=64)
    write("product-tf32-sm80", "Triton for sm_80: tf32 product in 64 x 64 tiles.", product, 80, "f32", 768**2, 768,
          [12, 12], 4, TILE=64, STEP=32)

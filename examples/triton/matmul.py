"""Compiles a Triton matrix product with no GPU, and writes matmul.ptx and matmul.json for `warpsim run`."""

import json
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

N, TILE, DEPTH = 1024, 128, 64


@triton.jit
def matmul(a, b, c, n, TILE: tl.constexpr, DEPTH: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, DEPTH):
        k = start + tl.arange(0, DEPTH)
        x = tl.load(a + rows[:, None] * n + k[None, :])
        y = tl.load(b + k[:, None] * n + columns[None, :])
        total = tl.dot(x, y, total)
    tl.store(c + rows[:, None] * n + columns[None, :], total.to(tl.bfloat16))


def random_matrix(seed: int) -> dict:
    return {"type": "bf16", "count": N * N, "init": {"random": {"seed": seed, "min": -1, "max": 1}}}


def main() -> None:
    source = triton.compiler.ASTSource(
        matmul,
        signature={"a": "*bf16", "b": "*bf16", "c": "*bf16", "n": "i32", "TILE": "constexpr", "DEPTH": "constexpr"},
        constexprs={"TILE": TILE, "DEPTH": DEPTH},
        # A real launch sees that these are multiples of 16; without the hint, Triton would not vectorise.
        attrs={(position,): [["tt.divisibility", 16]] for position in range(4)})
    kernel = triton.compile(source, target=GPUTarget("cuda", 90, 32), options={"num_warps": 8, "num_stages": 3})
    Path("matmul.ptx").write_text(kernel.asm["ptx"])

    arguments = ["a", "b", "c", N]
    # Triton appends pointers to scratch memory, as many as its version likes. This kernel uses none.
    declaration = kernel.asm["ptx"].split(".entry")[1].split(")")[0]
    scratch_pointers = [None] * (declaration.count(".param ") - len(arguments))
    launch = {"kernel": kernel.name, "grid": [N // TILE, N // TILE], "block": 32 * kernel.metadata.num_warps,
              "sharedBytes": kernel.metadata.shared, "args": arguments + scratch_pointers}
    buffers = {"a": random_matrix(1), "b": random_matrix(2), "c": {"type": "bf16", "count": N * N}}
    workload = {"version": 1, "source": "matmul.ptx", "buffers": buffers, "launches": [launch]}
    Path("matmul.json").write_text(json.dumps(workload, indent=2) + "\n")


if __name__ == "__main__":
    main()

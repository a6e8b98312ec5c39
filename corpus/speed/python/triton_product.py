"""A product of two 1024 x 1024 matrices of halves, in tiles of 64 x 64."""
import os

import torch
import triton
import triton.language as tl

DEVICE = "cpu" if os.environ.get("TRITON_INTERPRET") else "cuda"
N, TILE = 1024, 64


@triton.jit
def product(a: tl.tensor, b: tl.tensor, c: tl.tensor, N: tl.constexpr, TILE: tl.constexpr, STEP: tl.constexpr) -> None:
    m = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    n = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, N, STEP):
        k = start + tl.arange(0, STEP)
        total = tl.dot(tl.load(a + m * N + k[None, :]), tl.load(b + k[:, None] * N + n), total)
    tl.store(c + m * N + n, total)


torch.manual_seed(1)
left, right = torch.randn(2, N, N).half()
result = torch.empty(N, N, device=DEVICE)
product[(N // TILE, N // TILE)](left.to(DEVICE), right.to(DEVICE), result, N, TILE, STEP=32)
torch.testing.assert_close(result.cpu(), left.float() @ right.float(), atol=1e-2, rtol=1e-3)
print("PASS")

"""A softmax over each of 4,096 rows of 1,000 floats."""
import os

import torch
import triton
import triton.language as tl

DEVICE = "cpu" if os.environ.get("TRITON_INTERPRET") else "cuda"
ROWS, COLUMNS = 4096, 1000


@triton.jit
def softmax(source: tl.tensor, target: tl.tensor, columns: int, BLOCK: tl.constexpr) -> None:
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * columns + column
    row = tl.load(source + at, mask=column < columns, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, axis=0))
    tl.store(target + at, weights / tl.sum(weights, axis=0), mask=column < columns)


torch.manual_seed(1)
x = torch.randn(ROWS, COLUMNS)
y = torch.empty(ROWS, COLUMNS, device=DEVICE)
softmax[(ROWS,)](x.to(DEVICE), y, COLUMNS, BLOCK=1024)
torch.testing.assert_close(y.cpu(), torch.softmax(x, dim=1))
print("PASS")

"""A product of two 64 x 64 matrices of floats, through tiles of 16 x 16 in shared memory."""
from typing import Any

import numpy as np
from numba import cuda, float32

N, TILE = 64, 16


@cuda.jit
def product(a: Any, b: Any, c: Any) -> None:
    left = cuda.shared.array((TILE, TILE), float32)
    right = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, N, TILE):
        left[y, x] = a[row, start + x]
        right[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        cuda.syncthreads()
    c[row, column] = total


first, second = np.random.default_rng(1).random((2, N, N), np.float32)
result = cuda.device_array((N, N), np.float32)
product[(N // TILE, N // TILE), (TILE, TILE)](cuda.to_device(first), cuda.to_device(second), result)
np.testing.assert_allclose(result.copy_to_host(), first @ second, rtol=1e-4)
print("PASS")

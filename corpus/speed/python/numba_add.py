"""A sum of two vectors of 65,536 floats."""
from typing import Any

import numpy as np
from numba import cuda

N, THREADS = 1 << 16, 256


@cuda.jit
def add(a: Any, b: Any, c: Any) -> None:
    i = cuda.grid(1)
    if i < c.size:
        c[i] = a[i] + b[i]


x, y = np.random.default_rng(1).random((2, N), np.float32)
total = cuda.device_array(N, np.float32)
add[N // THREADS, THREADS](cuda.to_device(x), cuda.to_device(y), total)
np.testing.assert_array_equal(total.copy_to_host(), x + y)
print("PASS")

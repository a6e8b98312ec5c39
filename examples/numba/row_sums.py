"""Compiles a Numba kernel with no GPU, and writes row_sums.ptx and row_sums.json for `warpsim run`."""

import json
import re
from pathlib import Path

import numpy as np
from numba import cuda, float32, void


def row_sums(matrix, sums):
    row = cuda.grid(1)
    if row < matrix.shape[0]:
        total = float32(0)
        for column in range(matrix.shape[1]):
            total += matrix[row, column]
        sums[row] = total


def array_arguments(buffer: str, array: np.ndarray) -> list:
    """Numba passes an array as two unused pointers, its size, item size and data, then its shape and strides."""
    return [None, None, array.size, array.itemsize, buffer, *array.shape, *array.strides]


def main() -> None:
    ptx, _ = cuda.compile_ptx(row_sums, void(float32[:, ::1], float32[::1]), cc=(9, 0), lineinfo=True)
    Path("row_sums.ptx").write_text(ptx)

    matrix, sums = np.empty((4096, 256), np.float32), np.empty(4096, np.float32)
    launch = {"kernel": re.findall(r"\.entry\s+(\w+)", ptx)[0], "grid": len(sums) // 128, "block": 128,
              "args": array_arguments("matrix", matrix) + array_arguments("sums", sums)}
    buffers = {"matrix": {"type": "f32", "count": matrix.size, "init": {"random": {"seed": 1, "min": 0, "max": 1}}},
               "sums": {"type": "f32", "count": sums.size}}
    workload = {"version": 1, "source": "row_sums.ptx", "buffers": buffers, "launches": [launch]}
    Path("row_sums.json").write_text(json.dumps(workload, indent=2) + "\n")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs PyTorch's own kernels on the problems of corpus/walks, to show that the tuned versions there are well tuned.

    ncu --clock-control none --cache-control all --profile-from-start off --metrics gpu__time_duration.sum --csv \\
        python3 walk_libraries.py
"""

import torch


def floats(*shape: int) -> torch.Tensor:
    return torch.rand(*shape, device="cuda")


rows, weight, values = floats(4096, 2048).bfloat16(), floats(2048).bfloat16(), floats(1 << 22)
left, right, scores = floats(1024, 128), floats(128, 1024), floats(4096, 1024)
torch.cuda.profiler.start()
for _ in range(3):
    torch.nn.functional.rms_norm(rows, [2048], weight, 1e-6)
    values.sum()
    torch.mm(left, right)
    torch.softmax(scores, 1)
    torch.nn.functional.layer_norm(scores, [1024])
torch.cuda.synchronize()

# mypy: allow-untyped-decorators
"""Triton kernels that work a row or an element at a time, for tools/build_triton.py."""

from collections.abc import Iterator

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from build_triton import Buffer, Case


@triton.jit
def cross_entropy(logits: tensor, labels: tensor, losses: tensor, gradient: tensor, n: tensor, BLOCK: constexpr) -> None:
    row = tl.program_id(0).to(tl.int64)
    label = tl.load(labels + row)
    peak, mass = float("-inf"), 0.0
    for start in range(0, n, BLOCK):
        at = start + tl.arange(0, BLOCK)
        z = tl.load(logits + row * n + at, mask=at < n, other=float("-inf")).to(tl.float32)
        higher = tl.maximum(peak, tl.max(z))
        mass = mass * tl.exp(peak - higher) + tl.sum(tl.exp(z - higher))
        peak = higher
    tl.store(losses + row, peak + tl.log(mass) - tl.load(logits + row * n + label))
    for start in range(0, n, BLOCK):
        at = start + tl.arange(0, BLOCK)
        z = tl.load(logits + row * n + at, mask=at < n).to(tl.float32)
        tl.store(gradient + row * n + at, tl.exp(z - peak) / mass - (at == label), mask=at < n)


@triton.jit
def layer_norm(x: tensor, gain: tensor, bias: tensor, y: tensor, means: tensor, scales: tensor, n: tensor, BLOCK: constexpr) -> None:
    row, at = tl.program_id(0), tl.arange(0, BLOCK)
    value = tl.load(x + row * n + at, mask=at < n, other=0.0).to(tl.float32)
    mean = tl.sum(value) / n
    centred = tl.where(at < n, value - mean, 0.0)
    scale = 1 / tl.sqrt(tl.sum(centred * centred) / n + 1e-5)
    tl.store(means + row, mean)
    tl.store(scales + row, scale)
    tl.store(y + row * n + at, centred * scale * tl.load(gain + at, mask=at < n) + tl.load(bias + at, mask=at < n), mask=at < n)


@triton.jit
def cumsum(x: tensor, y: tensor, n: tensor, BLOCK: constexpr) -> None:
    carry = 0.0
    for start in range(0, n, BLOCK):
        at = tl.program_id(0) * n + start + tl.arange(0, BLOCK)
        value = tl.load(x + at)
        tl.store(y + at, carry + tl.cumsum(value, 0))
        carry += tl.sum(value)


@triton.jit
def dropout(x: tensor, y: tensor, n: tensor, share: tensor, seed: tensor, BLOCK: constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + at, mask=at < n)
    tl.store(y + at, tl.where(tl.rand(seed, at) > share, value / (1 - share), 0.0), mask=at < n)


@triton.jit
def embed(tokens: tensor, table: tensor, y: tensor, D: constexpr, ROWS: constexpr) -> None:
    rows, width = tl.program_id(0) * ROWS + tl.arange(0, ROWS), tl.arange(0, D)
    tl.store(y + rows[:, None] * D + width[None, :], tl.load(table + tl.load(tokens + rows)[:, None] * D + width[None, :]))


@triton.jit
def embed_backward(tokens: tensor, gradient: tensor, table: tensor, D: constexpr, ROWS: constexpr, ORDER: constexpr) -> None:
    width = tl.arange(0, D)
    for row in range(tl.program_id(0) * ROWS, tl.program_id(0) * ROWS + ROWS):
        tl.atomic_add(table + tl.load(tokens + row) * D + width, tl.load(gradient + row * D + width), sem=ORDER)


@triton.jit
def scatter_add(index: tensor, x: tensor, sums: tensor, n: tensor, BLOCK: constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(sums + tl.load(index + at, mask=at < n), tl.load(x + at, mask=at < n), mask=at < n)


def cases() -> Iterator[Case]:
    rows, n = 256, 32000
    yield Case("cross-entropy", f"Loss and gradient of {rows} x {n} bf16 logits.", cross_entropy, [rows],
               dict(logits=Buffer("bf16", rows * n, -6, 6), labels=Buffer("s64", rows, 0, n), losses=Buffer("f32", rows),
                    gradient=Buffer("bf16", rows * n), n=n), BLOCK=4096, num_warps=16)
    rows, n = 8192, 768
    yield Case("layer-norm", f"Layer norm of {rows} x {n} f16.", layer_norm, [rows],
               dict(x=Buffer("f16", rows * n, -1, 2), gain=Buffer("f16", n, 0.5, 1.5), bias=Buffer("f16", n, -1, 1),
                    y=Buffer("f16", rows * n), means=Buffer("f32", rows), scales=Buffer("f32", rows), n=n), BLOCK=1024, num_warps=4)
    rows, n = 384, 12288
    yield Case("cumsum-rows", f"Running sums along {rows} rows of {n} f32.", cumsum, [rows],
               dict(x=Buffer("f32", rows * n, 0, 1), y=Buffer("f32", rows * n), n=n), BLOCK=1024, num_warps=4)
    n = 3 << 20
    yield Case("dropout-philox", "Dropout of 3 Mi f16, with a Philox draw for each.", dropout, [n // 1024],
               dict(x=Buffer("f16", n, -1, 1), y=Buffer("f16", n), n=n, share=0.1, seed=1234), BLOCK=1024, num_warps=4)
    yield Case("embed-forward", "Looks up 16,384 rows in a table of 30,000 x 512 bf16.", embed, [4096],
               dict(tokens=Buffer("s64", 16384, 0, 30000), table=Buffer("bf16", 30000 * 512, -1, 1), y=Buffer("bf16", 16384 * 512)),
               D=512, ROWS=4, num_warps=4)
    for name, order in [("ordered", "acq_rel"), ("relaxed", "relaxed")]:
        yield Case(f"embed-backward-{name}", f"Adds 8192 rows of 512 f32 into a table of 5000 by {order} atomics.", embed_backward, [1024],
                   dict(tokens=Buffer("s64", 8192, 0, 5000), gradient=Buffer("f32", 8192 * 512, -1, 1), table=Buffer("f32", 5000 * 512)),
                   D=512, ROWS=8, ORDER=order, num_warps=4)
    n = 1 << 20
    yield Case("scatter-add", "Adds 1 Mi f32 into 200,000 sums by acq_rel atomics.", scatter_add, [n // 1024],
               dict(index=Buffer("s32", n, 0, 200000), x=Buffer("f32", n, 0, 1), sums=Buffer("f32", 200000), n=n), BLOCK=1024, num_warps=4)

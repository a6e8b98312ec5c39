# mypy: allow-untyped-decorators
"""Attention and matrix products in Triton, for tools/build_triton.py."""

from collections.abc import Iterator

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from build_triton import Buffer, Case


@triton.jit
def flash(q: tensor, k: tensor, v: tensor, out: tensor, log_sums: tensor, n: tensor, scale: tensor,
          BM: constexpr, BN: constexpr, D: constexpr, CAUSAL: constexpr) -> None:
    base = tl.program_id(1) * n * D
    rows, width = tl.program_id(0) * BM + tl.arange(0, BM), tl.arange(0, D)
    query = tl.load(q + base + rows[:, None] * D + width[None, :])
    peak, mass = tl.full((BM,), float("-inf"), tl.float32), tl.zeros((BM,), tl.float32)
    total = tl.zeros((BM, D), tl.float32)
    end = (tl.program_id(0) + 1) * BM if CAUSAL else n
    for start in range(0, end, BN):
        keys = start + tl.arange(0, BN)
        scores = tl.dot(query, tl.load(k + base + keys[None, :] * D + width[:, None])) * scale
        if CAUSAL:
            scores = tl.where(rows[:, None] >= keys[None, :], scores, -1e6)
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, fade = tl.exp2(scores - higher[:, None]), tl.exp2(peak - higher)
        values = tl.load(v + base + keys[:, None] * D + width[None, :])
        total = tl.dot(weights.to(values.dtype), values, total * fade[:, None])
        peak, mass = higher, mass * fade + tl.sum(weights, 1)
    tl.store(log_sums + tl.program_id(1) * n + rows, peak + tl.log2(mass))
    tl.store(out + base + rows[:, None] * D + width[None, :], total / mass[:, None])


@triton.jit
def tile_product(x: tensor, w: tensor, rows: tensor, columns: tensor, k: tensor, first: tensor, last: tensor, BK: constexpr) -> tensor:
    """A tile of x times w transposed, over the depths from `first` to `last`."""
    depth = first + tl.arange(0, BK)
    left, right = x + rows[:, None] * k + depth[None, :], w + columns[None, :] * k + depth[:, None]
    total = tl.zeros((rows.shape[0], columns.shape[0]), tl.float32)
    for _ in range(first, last, BK):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left += BK
        right += BK
    return total


@triton.jit
def linear(x: tensor, w: tensor, y: tensor, n: tensor, k: tensor, BM: constexpr, BN: constexpr, BK: constexpr) -> None:
    rows, columns = tl.program_id(0) * BM + tl.arange(0, BM), tl.program_id(1) * BN + tl.arange(0, BN)
    tl.store(y + rows[:, None] * n + columns[None, :], tile_product(x, w, rows, columns, k, 0, k, BK))


@triton.jit
def linear_split(x: tensor, w: tensor, y: tensor, n: tensor, k: tensor, share: tensor,
                 BM: constexpr, BN: constexpr, BK: constexpr) -> None:
    rows, columns = tl.program_id(0) * BM + tl.arange(0, BM), tl.program_id(1) * BN + tl.arange(0, BN)
    first = tl.program_id(2) * share
    tl.atomic_add(y + rows[:, None] * n + columns[None, :], tile_product(x, w, rows, columns, k, first, first + share, BK))


@triton.jit
def linear_gelu(x: tensor, w: tensor, bias: tensor, residual: tensor, y: tensor, n: tensor, k: tensor,
                BM: constexpr, BN: constexpr, BK: constexpr) -> None:
    rows, columns = tl.program_id(0) * BM + tl.arange(0, BM), tl.program_id(1) * BN + tl.arange(0, BN)
    z = tile_product(x, w, rows, columns, k, 0, k, BK) + tl.load(bias + columns)[None, :]
    at = rows[:, None] * n + columns[None, :]
    tl.store(y + at, z * tl.sigmoid(1.5957691 * (z + 0.044715 * z * z * z)) + tl.load(residual + at))


@triton.jit
def gemv_int4(x: tensor, packed: tensor, scales: tensor, y: tensor, k: tensor, BN: constexpr, BK: constexpr) -> None:
    """A byte holds the weights of depths i and i + k / 2, and 128 bytes share a scale."""
    rows, half = tl.program_id(0) * BN + tl.arange(0, BN), k // 2
    total = tl.zeros((BN, BK), tl.float32)
    for start in range(0, half, BK):
        depth = start + tl.arange(0, BK)
        pairs = tl.load(packed + rows[:, None] * half + depth[None, :])
        scale = tl.load(scales + rows[:, None] * (half // 128) + depth[None, :] // 128).to(tl.float32)
        low, high = (pairs & 15).to(tl.float32) - 8, (pairs >> 4).to(tl.float32) - 8
        total += scale * (low * tl.load(x + depth)[None, :] + high * tl.load(x + half + depth)[None, :])
    tl.store(y + rows, tl.sum(total, 1))


def operands(kind: str, result: str, m: int, n: int, k: int) -> dict:
    low, high = (0, 56) if kind == "e4m3" else (-1, 1)
    return dict(x=Buffer(kind, m * k, low, high), w=Buffer(kind, n * k, low, high), y=Buffer(result, m * n), n=n, k=k)


def cases() -> Iterator[Case]:
    for name, kind, heads, n, d, bm, bn, warps, stages in [("causal-64", "f16", 16, 1024, 64, 128, 64, 4, 3),
                                                           ("full-128", "bf16", 32, 512, 128, 128, 128, 8, 2),
                                                           ("full-64", "f16", 48, 512, 64, 64, 32, 4, 4)]:
        args: dict = {x: Buffer(kind, heads * n * d, -1, 1) for x in "qkv"}
        args |= dict(out=Buffer(kind, heads * n * d), log_sums=Buffer("f32", heads * n), n=n, scale=1.442695 / d ** 0.5)
        yield Case(f"flash-{name}", f"Flash attention, {heads} heads of {n} x {d} {kind}, tiles of {bm} x {bn}.", flash,
                   [n // bm, heads], args, BM=bm, BN=bn, D=d, CAUSAL="causal" in name, num_warps=warps, num_stages=stages)
    for kind, result, m, n, k, bm, bn, bk, warps, stages in [("f16", "f16", 2048, 2048, 1024, 128, 128, 64, 8, 4),
                                                             ("f16", "f16", 1024, 1536, 1024, 128, 32, 32, 4, 4),
                                                             ("f16", "f16", 16, 4096, 4096, 16, 32, 128, 2, 5),
                                                             ("e4m3", "f16", 1024, 2048, 4096, 128, 128, 128, 4, 3),
                                                             ("f32", "f32", 1024, 1024, 1024, 64, 64, 32, 4, 3)]:
        yield Case(f"linear-{kind}-{bm}x{bn}x{bk}", f"{m} x {n} x {k} {kind} product on tensor cores, {stages} stages, {warps} warps.",
                   linear, [m // bm, n // bn], operands(kind, result, m, n, k), BM=bm, BN=bn, BK=bk, num_warps=warps, num_stages=stages)
    yield Case("linear-split-k", "128 x 1024 x 8192 f16 product in eight parts, added by atomics.", linear_split, [2, 16, 8],
               operands("f16", "f32", 128, 1024, 8192) | dict(share=1024), BM=64, BN=64, BK=64, num_warps=4, num_stages=3)
    yield Case("linear-gelu", "2048 x 2048 x 512 bf16 product with bias, GELU and a residual.", linear_gelu, [16, 16],
               operands("bf16", "bf16", 2048, 2048, 512) | dict(bias=Buffer("bf16", 2048, -1, 1), residual=Buffer("bf16", 2048**2, -1, 1)),
               BM=128, BN=128, BK=32, num_warps=4, num_stages=4)
    yield Case("gemv-int4", "4096 x 4096 weights of 4 bits times a vector.", gemv_int4, [512],
               dict(x=Buffer("f16", 4096, -1, 1), packed=Buffer("u8", 4096 * 2048, 0, 256), scales=Buffer("f16", 4096 * 16, 0.01, 0.02),
                    y=Buffer("f16", 4096), k=4096), BN=8, BK=256, num_warps=4)

# mypy: allow-untyped-decorators
"""Triton kernels that serve and train language models, for tools/build_triton.py."""

from collections.abc import Iterator

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from build_triton import Buffer, Case

# Buffers of hundreds of megabytes repeat this, which is quicker to make than random numbers.
PATTERN = {"values": [0.31, -0.72, 0.05, 0.94, -0.18, -0.56, 0.43, 0.67, -0.89, 0.22, -0.37, 0.79, -0.61]}


@triton.jit
def route(logits: tensor, chosen: tensor, shares: tensor, ROWS: constexpr, EXPERTS: constexpr, TOP: constexpr) -> None:
    rows, experts = tl.program_id(0) * ROWS + tl.arange(0, ROWS), tl.arange(0, EXPERTS)
    z = tl.load(logits + rows[:, None] * EXPERTS + experts[None, :])
    peak = tl.max(z, 1)
    mass = tl.sum(tl.exp(z - peak[:, None]), 1)
    for rank in range(TOP):
        best, expert = tl.max(z, 1, return_indices=True)
        tl.store(chosen + rows * TOP + rank, expert)
        tl.store(shares + rows * TOP + rank, tl.exp(best - peak) / mass)
        z = tl.where(experts[None, :] == expert[:, None], float("-inf"), z)


@triton.jit
def experts_up(x: tensor, tokens: tensor, counts: tensor, w: tensor, y: tensor, n: tensor, k: tensor,
               SLOTS: constexpr, BN: constexpr, BK: constexpr) -> None:
    """Each expert gathers its few tokens and takes them through its gate and up projections."""
    expert, columns = tl.program_id(1), tl.program_id(0) * BN + tl.arange(0, BN)
    slots, used = expert * SLOTS + tl.arange(0, SLOTS), tl.arange(0, SLOTS) < tl.load(counts + expert)
    left = x + tl.load(tokens + slots)[:, None] * k + tl.arange(0, BK)[None, :]
    right = w + (expert.to(tl.int64) * 2 * n + columns[None, :]) * k + tl.arange(0, BK)[:, None]
    gate, up = tl.zeros((SLOTS, BN), tl.float32), tl.zeros((SLOTS, BN), tl.float32)
    for start in range(0, k, BK):
        part = tl.load(left + start, mask=used[:, None], other=0.0)
        gate = tl.dot(part, tl.load(right + start), gate)
        up = tl.dot(part, tl.load(right + n * k + start), up)
    tl.store(y + slots[:, None] * n + columns[None, :], gate * tl.sigmoid(gate) * up, mask=used[:, None])


@triton.jit
def adapter_shrink(x: tensor, adapters: tensor, w: tensor, y: tensor, k: tensor, RANK: constexpr, BK: constexpr) -> None:
    token, ranks = tl.program_id(0), tl.arange(0, RANK)
    adapter = tl.load(adapters + token)
    if adapter >= 0:
        total = tl.zeros((RANK,), tl.float32)
        for start in range(0, k, BK):
            depth = start + tl.arange(0, BK)
            weights = tl.load(w + (adapter * RANK + ranks[:, None]) * k + depth[None, :]).to(tl.float32)
            total += tl.sum(weights * tl.load(x + token * k + depth)[None, :], 1)
        tl.store(y + token * RANK + ranks, total)


@triton.jit
def append_to_pages(keys: tensor, slots: tensor, cache: tensor, scales: tensor, HEADS: constexpr, D: constexpr, PAGE: constexpr) -> None:
    token, heads, width = tl.program_id(0), tl.arange(0, HEADS), tl.arange(0, D)
    slot = tl.load(slots + token)
    key = tl.load(keys + (token * HEADS + heads[:, None]) * D + width[None, :]).to(tl.float32)
    scale = tl.max(tl.abs(key), 1) * (1 / 448)
    rows = (slot // PAGE * HEADS + heads) * PAGE + slot % PAGE
    tl.store(scales + rows, scale)
    tl.store(cache + rows[:, None] * D + width[None, :], tl.div_rn(key, scale[:, None]))


@triton.jit
def nucleus_threshold(logits: tensor, thresholds: tensor, share: tensor, CANDIDATES: constexpr) -> None:
    z = tl.sort(tl.load(logits + tl.program_id(0) * CANDIDATES + tl.arange(0, CANDIDATES)), descending=True)
    weight = tl.exp(z - tl.max(z))
    kept = tl.cumsum(weight, 0) - weight < share * tl.sum(weight)
    tl.store(thresholds + tl.program_id(0), tl.min(tl.where(kept, z, float("inf"))))


@triton.jit
def hadamard(x: tensor, y: tensor, ROWS: constexpr, SIDE: constexpr) -> None:
    """A transform of SIDE x SIDE points is a product with the small Hadamard matrix on each side."""
    i = tl.arange(0, SIDE)
    bits = i[:, None] & i[None, :]
    bits ^= bits >> 4
    bits ^= bits >> 2
    signs = (1 - 2 * ((bits ^ bits >> 1) & 1)).to(tl.float16)
    for row in range(tl.program_id(0) * ROWS, tl.program_id(0) * ROWS + ROWS):
        at = (row * SIDE + i[:, None]) * SIDE + i[None, :]
        tl.store(y + at, tl.dot(tl.dot(signs, tl.load(x + at)).to(tl.float16), signs) * (1 / SIDE))


@triton.jit
def reduce_shards(shards: tensor, mean: tensor, squares: tensor, n: tensor, RANKS: constexpr, BLOCK: constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    total = tl.zeros((BLOCK,), tl.float32)
    for rank in tl.static_range(RANKS):
        total += tl.load(shards + rank * n + at, mask=at < n, other=0.0, eviction_policy="evict_first")
    total *= 1 / RANKS
    tl.store(mean + at, total, mask=at < n)
    tl.store(squares + tl.program_id(0), tl.sum(total * total))


def cases() -> Iterator[Case]:
    n = 16384
    yield Case("expert-routing", f"The best 8 of 128 experts for {n} tokens.", route, [n // 16],
               dict(logits=Buffer("f32", n * 128, -4, 4), chosen=Buffer("s32", n * 8), shares=Buffer("f32", n * 8)),
               ROWS=16, EXPERTS=128, TOP=8, num_warps=4)
    experts, n, k = 56, 768, 2048
    yield Case("expert-projections", f"{experts} experts of 2 x {n} x {k} bf16 weights, with 1 to 16 tokens each.", experts_up,
               [n // 64, experts], dict(x=Buffer("bf16", 64 * k, -0.1, 0.1), tokens=Buffer("s32", experts * 16, 0, 64), n=n, k=k,
                                        counts=Buffer("s32", experts, 1, 17), w=Buffer("bf16", experts * 2 * n * k, init=PATTERN),
                                        y=Buffer("bf16", experts * 16 * n)), SLOTS=16, BN=64, BK=64, num_warps=4, num_stages=4)
    args: dict = dict(x=Buffer("f16", 512 * 4096, -1, 1), adapters=Buffer("s32", 512, -4, 48), w=Buffer("f16", 48 * 16 * 4096, -0.1, 0.1),
                      y=Buffer("f16", 512 * 16), k=4096)
    for bk, warps in [(256, 4), (512, 4), (1024, 8)]:
        yield Case(f"adapter-shrink-k{bk}w{warps}", "512 tokens of 4096, each through its own of 48 adapters of rank 16.", adapter_shrink,
                   [512], args, RANK=16, BK=bk, num_warps=warps)
    n, slots = 6144, 16384
    yield Case("paged-cache-append", f"Writes the keys of {n} tokens of 8 heads to scattered pages, in fp8.", append_to_pages, [n],
               dict(keys=Buffer("bf16", n * 1024, -3, 3), slots=Buffer("s64", n, init={"iota": {"step": 4099, "mod": slots}}),
                    cache=Buffer("e4m3", slots * 1024), scales=Buffer("f32", slots * 8)), HEADS=8, D=128, PAGE=16, num_warps=4)
    yield Case("nucleus-threshold", "Sorts 1024 candidates of 384 requests, and finds where 90% of the probability ends.",
               nucleus_threshold, [384], dict(logits=Buffer("f32", 384 * 1024, -8, 8), thresholds=Buffer("f32", 384), share=0.9),
               CANDIDATES=1024, num_warps=4)
    n = 2048 * 4096
    yield Case("hadamard-rotation", "Hadamard transforms of 2048 rows of 4096 f16, on tensor cores.", hadamard, [512],
               dict(x=Buffer("f16", n, -1, 1), y=Buffer("f16", n)), ROWS=4, SIDE=64, num_warps=4)
    n = 20 << 20
    yield Case("gradient-shards", "The mean and norm of eight ranks' gradients, each 20 Mi bf16.", reduce_shards, [n // 2048],
               dict(shards=Buffer("bf16", 8 * n, init=PATTERN), mean=Buffer("f32", n), squares=Buffer("f32", n // 2048), n=n),
               RANKS=8, BLOCK=2048, num_warps=8)

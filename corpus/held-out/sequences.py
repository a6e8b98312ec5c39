# mypy: allow-untyped-decorators
"""Recurrent and state-space layers in Triton, for tools/build_triton.py."""

from collections.abc import Iterator

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from build_triton import Buffer, Case


@triton.jit
def selective_scan(x: tensor, steps: tensor, rates: tensor, b: tensor, c: tensor, y: tensor, length: tensor, width: tensor,
                   CHANNELS: constexpr, STATES: constexpr) -> None:
    channels, modes = tl.program_id(0) * CHANNELS + tl.arange(0, CHANNELS), tl.arange(0, STATES)
    rate = tl.load(rates + channels[:, None] * STATES + modes[None, :])
    state = tl.zeros((CHANNELS, STATES), tl.float32)
    for token in range(tl.program_id(1) * length, tl.program_id(1) * length + length):
        step = tl.load(steps + token * width + channels).to(tl.float32)
        drive = step * tl.load(x + token * width + channels)
        state = state * tl.exp(step[:, None] * rate) + drive[:, None] * tl.load(b + token * STATES + modes)[None, :]
        tl.store(y + token * width + channels, tl.sum(state * tl.load(c + token * STATES + modes)[None, :], 1))


@triton.jit
def retention(q: tensor, k: tensor, v: tensor, out: tensor, length: tensor, CHUNK: constexpr, D: constexpr, BV: constexpr) -> None:
    """Linear attention that decays, a chunk at a time: attention within the chunk, and a state for all before it."""
    head, at, width = tl.program_id(1), tl.arange(0, CHUNK), tl.arange(0, D)
    part = tl.program_id(0) * BV + tl.arange(0, BV)
    rate = -0.01 * (1 + head % 8)
    within = tl.where(at[:, None] >= at[None, :], tl.exp2(rate * (at[:, None] - at[None, :])), 0.0)
    state = tl.zeros((D, BV), tl.float32)
    for start in range(head * length, head * length + length, CHUNK):
        query = tl.load(q + (start + at)[:, None] * D + width[None, :])
        key = tl.load(k + (start + at)[None, :] * D + width[:, None])
        value = tl.load(v + (start + at)[:, None] * D + part[None, :])
        result = tl.dot(query, state.to(query.dtype)) * tl.exp2(rate * (at + 1))[:, None]
        result = tl.dot((tl.dot(query, key) * within).to(value.dtype), value, result)
        tl.store(out + (start + at)[:, None] * D + part[None, :], result)
        faded = value * tl.exp2(rate * (CHUNK - 1 - at))[:, None]
        state = tl.dot(key, faded.to(key.dtype), state * tl.exp2(rate * CHUNK))


@triton.jit
def gated_recurrence(inputs: tensor, weights: tensor, out: tensor, length: tensor, batch: tensor, ROWS: constexpr, D: constexpr) -> None:
    """The weights of the gate and of the candidate stay on the chip for the whole sequence."""
    rows, width = tl.program_id(0) * ROWS + tl.arange(0, ROWS), tl.arange(0, D)
    to_gate = tl.load(weights + width[:, None] * D + width[None, :])
    to_candidate = tl.load(weights + (D + width[:, None]) * D + width[None, :])
    hidden = tl.zeros((ROWS, D), tl.float32)
    for step in range(length):
        own = (step * batch + rows)[:, None]
        gate = tl.sigmoid(tl.dot(hidden.to(tl.float16), to_gate) + tl.load(inputs + own * 2 * D + width[None, :]))
        z = tl.dot((gate * hidden).to(tl.float16), to_candidate) + tl.load(inputs + own * 2 * D + D + width[None, :])
        hidden += gate * (2 * tl.sigmoid(2 * z) - 1 - hidden)
        tl.store(out + own * D + width[None, :], hidden)


@triton.jit
def causal_conv(x: tensor, taps: tensor, y: tensor, length: tensor, width: tensor, BT: constexpr, BC: constexpr, TAPS: constexpr) -> None:
    times, channels = tl.program_id(1) * BT + tl.arange(0, BT), tl.program_id(0) * BC + tl.arange(0, BC)
    at = (tl.program_id(2) * length + times)[:, None] * width + channels[None, :]
    total = tl.zeros((BT, BC), tl.float32)
    for lag in tl.static_range(TAPS):
        earlier = tl.load(x + at - lag * width, mask=times[:, None] >= lag, other=0.0)
        total += earlier.to(tl.float32) * tl.load(taps + lag * width + channels)[None, :]
    tl.store(y + at, total * tl.sigmoid(total))


@triton.jit
def compose(scale: tensor, offset: tensor, next_scale: tensor, next_offset: tensor) -> tuple[tensor, tensor]:
    return scale * next_scale, offset * next_scale + next_offset


@triton.jit
def advantages(rewards: tensor, values: tensor, endings: tensor, out: tensor, discount: tensor, trace: tensor, LENGTH: constexpr) -> None:
    at = tl.program_id(0) * LENGTH + tl.arange(0, LENGTH)
    carried = tl.where(tl.load(endings + at) == 0, 0.0, discount)
    following = tl.load(values + at + 1, mask=tl.arange(0, LENGTH) < LENGTH - 1, other=0.0)
    surprise = tl.load(rewards + at) + carried * following - tl.load(values + at)
    _, total = tl.associative_scan((carried * trace, surprise), 0, compose, reverse=True)
    tl.store(out + at, total)


def cases() -> Iterator[Case]:
    batch, length, width = 4, 64, 2048
    args: dict = dict(x=Buffer("f16", batch * length * width, -1, 1), steps=Buffer("f16", batch * length * width, 0.01, 0.2),
                      rates=Buffer("f32", width * 16, -4, -0.5), b=Buffer("f16", batch * length * 16, -1, 1),
                      c=Buffer("f16", batch * length * 16, -1, 1), y=Buffer("f16", batch * length * width), length=length, width=width)
    for channels, warps in [(8, 1), (16, 2), (32, 4), (64, 4)]:
        yield Case(f"selective-scan-c{channels}w{warps}", f"A state-space scan of {batch} x {length} tokens of {width} channels.",
                   selective_scan, [width // channels, batch], args, CHANNELS=channels, STATES=16, num_warps=warps)
    heads, length = 64, 768
    args = {x: Buffer("f16", heads * length * 64, -0.5, 0.5) for x in "qkv"} | dict(out=Buffer("f16", heads * length * 64), length=length)
    for chunk, part, stages in [(32, 32, 3), (64, 32, 2), (64, 32, 3), (64, 64, 3)]:
        yield Case(f"retention-c{chunk}v{part}s{stages}", f"Chunked linear attention, {heads} heads of {length} x 64.", retention,
                   [64 // part, heads], args, CHUNK=chunk, D=64, BV=part, num_warps=4, num_stages=stages)
    batch, length = 256, 200
    yield Case("gated-recurrence", f"{length} steps of a gated recurrent layer of 128 units on {batch} sequences.", gated_recurrence,
               [batch // 16], dict(inputs=Buffer("f16", length * batch * 256, -1, 1), weights=Buffer("f16", 2 * 128 * 128, -0.08, 0.08),
                                   out=Buffer("f16", length * batch * 128), length=length, batch=batch), ROWS=16, D=128, num_warps=8)
    batch, length, width = 2, 1024, 3072
    yield Case("causal-conv", f"Four causal taps and SiLU on {batch} x {length} tokens of {width} channels.", causal_conv,
               [width // 128, length // 32, batch], dict(x=Buffer("bf16", batch * length * width, -1, 1), length=length, width=width,
                                                         taps=Buffer("bf16", 4 * width, -1, 1), y=Buffer("bf16", batch * length * width)),
               BT=32, BC=128, TAPS=4, num_warps=4)
    n = 2048 * 1024
    yield Case("advantage-scan", "Generalised advantage estimates of 2048 rollouts of 1024 steps.", advantages, [2048],
               dict(rewards=Buffer("f32", n, -1, 1), values=Buffer("f32", n, 0, 5), endings=Buffer("u8", n, 0, 200), out=Buffer("f32", n),
                    discount=0.99, trace=0.95), LENGTH=1024, num_warps=4)

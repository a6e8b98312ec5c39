# mypy: allow-untyped-decorators
"""Layers and losses of image models in Triton, for tools/build_triton.py."""

from collections.abc import Iterator

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from build_triton import Buffer, Case


@triton.jit
def conv3x3(x: tensor, w: tensor, y: tensor, side: tensor, depth: tensor, filters: tensor,
            BM: constexpr, BN: constexpr, BK: constexpr) -> None:
    """A padded convolution with channels last, as a product whose left operand is gathered."""
    pixels, outputs = tl.program_id(0) * BM + tl.arange(0, BM), tl.program_id(1) * BN + tl.arange(0, BN)
    row, column, parts = pixels // side % side, pixels % side, depth // BK
    total = tl.zeros((BM, BN), tl.float32)
    for step in range(9 * parts):
        tap, channels = step // parts, step % parts * BK + tl.arange(0, BK)
        down, right = tap // 3 - 1, tap % 3 - 1
        inside = (row + down >= 0) & (row + down < side) & (column + right >= 0) & (column + right < side)
        patch = tl.load(x + (pixels + down * side + right)[:, None] * depth + channels[None, :], mask=inside[:, None], other=0.0)
        total = tl.dot(patch, tl.load(w + (outputs[None, :] * 9 + tap) * depth + channels[:, None]), total)
    tl.store(y + pixels[:, None] * filters + outputs[None, :], tl.maximum(total, 0.0))


@triton.jit
def group_norm_silu(x: tensor, gain: tensor, bias: tensor, y: tensor, area: tensor, CHANNELS: constexpr, BLOCK: constexpr) -> None:
    own = tl.arange(0, CHANNELS)
    at = (tl.program_id(0) * CHANNELS + own)[:, None] * area + tl.arange(0, BLOCK)[None, :]
    sums, squares = tl.zeros((CHANNELS, BLOCK), tl.float32), tl.zeros((CHANNELS, BLOCK), tl.float32)
    for start in range(0, area, BLOCK):
        value = tl.load(x + at + start).to(tl.float32)
        sums += value
        squares += value * value
    mean = tl.sum(sums) / (CHANNELS * area)
    channels = tl.program_id(0) % 32 * CHANNELS + own
    scale = tl.rsqrt(tl.sum(squares) / (CHANNELS * area) - mean * mean + 1e-5) * tl.load(gain + channels)
    shift = tl.load(bias + channels) - mean * scale
    for start in range(0, area, BLOCK):
        z = tl.load(x + at + start) * scale[:, None] + shift[:, None]
        tl.store(y + at + start, z * tl.sigmoid(z))


@triton.jit
def flow_warp(image: tensor, flow: tensor, out: tensor, width: tensor, height: tensor, planes: tensor, BLOCK: constexpr) -> None:
    at, area = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), width * height
    x = tl.clamp(at % width + tl.load(flow + at), 0.0, width - 1.5)
    y = tl.clamp(at // width + tl.load(flow + area + at), 0.0, height - 1.5)
    right, down = x - tl.floor(x), y - tl.floor(y)
    corner = image + y.to(tl.int32) * width + x.to(tl.int32)
    for plane in range(planes):
        upper = tl.load(corner) * (1 - right) + tl.load(corner + 1) * right
        lower = tl.load(corner + width) * (1 - right) + tl.load(corner + width + 1) * right
        tl.store(out + plane * area + at, upper * (1 - down) + lower * down)
        corner += area


@triton.jit
def focal_loss(logits: tensor, labels: tensor, sums: tensor, n: tensor, classes: tensor, BLOCK: constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    positive = tl.load(labels + at // classes, mask=at < n) == at % classes
    z = tl.load(logits + at, mask=at < n).to(tl.float32)
    margin = tl.where(positive, z, -z)
    miss = tl.sigmoid(-margin)
    loss = tl.where(positive, 0.25, 0.75) * miss * miss * (tl.maximum(-margin, 0.0) + tl.log(1 + tl.exp(-tl.abs(margin))))
    tl.store(sums + tl.program_id(0), tl.sum(tl.where(at < n, loss, 0.0)))


@triton.jit
def contrastive(images: tensor, texts: tensor, log_sums: tensor, n: tensor, scale: tensor,
                BM: constexpr, BN: constexpr, D: constexpr) -> None:
    """The denominators of a contrastive loss. Similarities are bounded, so no running maximum is needed."""
    rows, width = tl.program_id(0) * BM + tl.arange(0, BM), tl.arange(0, D)
    own = tl.load(images + rows[:, None] * D + width[None, :])
    mass = tl.zeros((BM,), tl.float32)
    for start in range(0, n, BN):
        others = tl.load(texts + (start + tl.arange(0, BN))[None, :] * D + width[:, None])
        mass += tl.sum(tl.exp(tl.dot(own, others) * scale), 1)
    tl.store(log_sums + rows, tl.log(mass))


def cases() -> Iterator[Case]:
    pixels = 16 * 28 * 28
    args: dict = dict(x=Buffer("f16", pixels * 128, 0, 1), w=Buffer("f16", 128 * 9 * 128, -0.1, 0.1), y=Buffer("f16", pixels * 128),
                      side=28, depth=128, filters=128)
    for bm, bn, bk, warps, stages in [(64, 64, 64, 4, 3), (64, 128, 64, 4, 4), (128, 64, 32, 4, 4), (128, 128, 64, 8, 3)]:
        yield Case(f"conv3x3-{bm}x{bn}x{bk}", "16 images of 28 x 28 x 128 through 128 filters, as an implicit product.", conv3x3,
                   [pixels // bm, 128 // bn], args, BM=bm, BN=bn, BK=bk, num_warps=warps, num_stages=stages)
    n = 6 * 256 * 4096
    args = dict(x=Buffer("f16", n, -1, 2), gain=Buffer("f32", 256, 0.5, 1.5), bias=Buffer("f32", 256, -1, 1), y=Buffer("f16", n), area=4096)
    for block, warps in [(256, 4), (512, 8), (1024, 8), (1024, 16)]:
        yield Case(f"group-norm-b{block}w{warps}", "Group norm and SiLU of 6 x 256 x 64 x 64 f16 in 32 groups.", group_norm_silu,
                   [6 * 32], args, CHANNELS=8, BLOCK=block, num_warps=warps)
    area = 640 * 360
    yield Case("flow-warp", "Warps 16 planes of 640 x 360 along an optical flow, bilinearly.", flow_warp, [area // 256],
               dict(image=Buffer("f32", 16 * area, 0, 1), flow=Buffer("f32", 2 * area, 1, 3.5), out=Buffer("f32", 16 * area),
                    width=640, height=360, planes=16), BLOCK=256, num_warps=4)
    n = 36000 * 91
    blocks = triton.cdiv(n, 1024)
    yield Case("focal-loss", "Focal loss of 36,000 anchors over 91 classes.", focal_loss, [blocks],
               dict(logits=Buffer("f16", n, -6, 2), labels=Buffer("s32", 36000, 0, 91), sums=Buffer("f32", blocks), n=n, classes=91),
               BLOCK=1024, num_warps=4)
    n = 10240
    yield Case("contrastive-loss", f"Log-sums of {n} x {n} similarities of 128 features, in tf32.", contrastive, [n // 128],
               dict(images=Buffer("f32", n * 128, -0.15, 0.15), texts=Buffer("f32", n * 128, -0.15, 0.15), log_sums=Buffer("f32", n),
                    n=n, scale=14.0), BM=128, BN=64, D=128, num_warps=8, num_stages=3)

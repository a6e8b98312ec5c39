"""Reads workload files (see docs/formats.md) and summarises buffers for comparison."""

import hashlib
import json
from pathlib import Path

import numpy as np

# bf16 has no NumPy type: it is held as its 16 raw bits.
DTYPES = {
    "u8": "<u1", "s8": "<i1", "u16": "<u2", "s16": "<i2", "u32": "<u4", "s32": "<i4",
    "u64": "<u8", "s64": "<i8", "f16": "<f2", "bf16": "<u2", "f32": "<f4", "f64": "<f8",
}
FLOATS = {"f16", "bf16", "f32", "f64"}
SAMPLES = 24
PROJECTIONS = 4


def find_cases(paths: list[str]) -> list[Path]:
    """Expands directories into the workload files that they hold."""
    files: list[Path] = []
    for path in map(Path, paths):
        files += sorted(path.glob("*-*.json")) if path.is_dir() else [path]
    return files


def load(path: Path) -> dict:
    return json.loads(path.read_text())


def splitmix64(seed: int, count: int) -> np.ndarray:
    z = np.arange(1, count + 1, dtype=np.uint64)
    z *= np.uint64(0x9E3779B97F4A7C15)
    z += np.uint64(seed % 2**64)
    z ^= z >> np.uint64(30)
    z *= np.uint64(0xBF58476D1CE4E5B9)
    z ^= z >> np.uint64(27)
    z *= np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return z


def encode(values: np.ndarray, kind: str) -> np.ndarray:
    if kind == "bf16":
        bits = values.astype(np.float32).view(np.uint32)
        return ((bits + 0x7FFF + ((bits >> 16) & 1)) >> 16).astype(np.uint16)
    if kind == "f16":
        return values.astype(np.float32).astype(np.float16)
    return values.astype(DTYPES[kind])


def decode(data: np.ndarray, kind: str) -> np.ndarray:
    if kind == "bf16":
        data = (data.astype(np.uint32) << 16).view(np.float32)
    return data.astype(np.float64)


def initial_data(spec: dict, folder: Path) -> np.ndarray:
    kind, count = spec["type"], spec["count"]
    (form, arg), = spec.get("init", {"fill": 0}).items()
    if form in ("fill", "values"):
        pattern = encode(np.array([arg] if form == "fill" else arg), kind)
        return np.tile(pattern, -(-count // len(pattern)))[:count]
    if form == "iota":
        values = arg.get("start", 0) + np.arange(count, dtype=np.int64) * arg.get("step", 1)
        return encode(values % arg["mod"] if "mod" in arg else values, kind)
    if form == "random":
        z, low, high = splitmix64(arg["seed"], count), arg["min"], arg["max"]
        if kind in FLOATS:
            return encode(low + (high - low) * ((z >> np.uint64(40)) / 2.0**24), kind)
        drawn = (z >> np.uint64(11)) % np.uint64(min(high - low, 2**63))
        return encode(drawn + np.uint64(low % 2**64), kind)
    file = folder / arg
    data = np.load(file) if file.suffix == ".npy" else np.fromfile(file, DTYPES[kind])
    return np.ascontiguousarray(data).reshape(-1).view(DTYPES[kind])


def summarise(data: np.ndarray, kind: str) -> dict:
    """A hash for exact comparison; for floats also samples, the norm, and sums under random signs.

    Any moved or changed element shifts those sums, so they compare a whole buffer within a tolerance.
    """
    summary: dict = {"sha256": hashlib.sha256(np.ascontiguousarray(data).data).hexdigest()}
    picked = data[splitmix64(7, SAMPLES) % np.uint64(len(data))]
    if kind not in FLOATS:
        return summary | {"samples": picked.tolist()}
    values = np.nan_to_num(decode(data, kind), posinf=0, neginf=0)
    signs = splitmix64(11, len(data))
    return summary | {
        "samples": [float(f"{v:.9g}") for v in np.nan_to_num(decode(picked, kind), posinf=0, neginf=0)],
        "norm": float(np.linalg.norm(values)),
        "signedSums": [float(np.where(signs & np.uint64(1 << bit), values, -values).sum()) for bit in range(PROJECTIONS)],
    }

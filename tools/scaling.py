#!/usr/bin/env python3
"""Times warpsim, as a whole process, on some work and on ten times as much. Run it from the project's root.

    scaling.py [start|blocks|launches|ptx ...]

Each figure is the best wall time of a few runs, with that run's peak resident memory. `start` compares the README's first
example with BareStart, which only starts Guice, Jackson and picocli.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

WARPSIM = os.environ.get("WARPSIM", "./warpsim")
BARE_START = Path("sim-bench/src/main/java/io/github/warpsim/bench/BareStart.java")
HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"
KERNEL = """.visible .entry k{index}(.param .u64 data) {{
  .reg .b32 %x; .reg .b64 %a;
  ld.param.u64 %a, [data]; mov.u32 %x, %tid.x; mad.wide.u32 %a, %x, 4, %a;
{body}
done: ret; }}
"""
LOAD = ".reg .b32 %y, %z; .reg .pred %p; ld.global.u32 %y, [%a]; mad.lo.u32 %x, %x, 3, %y; and.b32 %z, %x, 1;"
STORE = "xor.b32 %z, %x, %y; st.global.u32 [%a], %z;"
# Each shape of PTX repeats a section of eight instructions. A # stands for the section's number.
SECTIONS = {
    "one block": f"{LOAD} add.u32 %y, %y, %z; shl.b32 %y, %y, 2; {STORE} shr.u32 %x, %x, 1;",
    "branches": f"{LOAD} setp.eq.u32 %p, %z, 0; @%p bra even; {STORE} even: shr.u32 %x, %x, 1;",
    "early exits": f"{LOAD} setp.eq.u32 %p, %z, 2; @%p bra done; {STORE} shr.u32 %x, %x, 1;",
    "loops": f'{LOAD} again: .pragma "nounroll"; st.global.u32 [%a], %z; add.u32 %z, %z, 1;'
             " setp.lt.u32 %p, %z, 2; @%p bra again; shr.u32 %x, %x, 1;",
    "functions": "call (%x), f#, (%x, %a);",
}
FUNCTION = f".func (.reg .b32 %r) f#(.reg .b32 %x, .reg .b64 %a) {{ {LOAD} {STORE} mov.b32 %r, %x; ret; }}\n"

Measurement = tuple[float, int]


def measure(command: list[str], runs: int = 2) -> Measurement:
    """The seconds and the peak MiB of the quickest run."""
    results = []
    for _ in range(runs):
        start = time.monotonic()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            sys.exit(f"{' '.join(command)} failed")
        results.append((time.monotonic() - start, usage.ru_maxrss // 1024))
    return min(results)


def repeated(text: str, count: int) -> str:
    return "".join(text.replace("#", str(number)) for number in range(count))


def module(shape: str, sections: int, kernels: int = 1) -> str:
    body = repeated("{ " + SECTIONS[shape] + " }\n", sections)
    functions = repeated(FUNCTION, sections) if shape == "functions" else ""
    return HEADER + functions + "".join(KERNEL.format(index=index, body=body) for index in range(kernels))


def workload(folder: Path, ptx: str, kernels: list[int], blocks: int = 1, threads: int = 32) -> Path:
    """Writes a workload that launches the kernels with these numbers."""
    (folder / "k.ptx").write_text(ptx)
    launches = [{"kernel": f"k{index}", "grid": blocks, "block": threads, "args": ["data"], "registers": 16} for index in kernels]
    document = {"source": "k.ptx", "buffers": {"data": {"type": "u32", "count": threads}}, "launches": launches}
    (folder / "k.json").write_text(json.dumps(document))
    return folder / "k.json"


def compare(what: str, size: int, write: Callable[[int], Path]) -> None:
    (small, small_mib), (large, large_mib) = (measure([WARPSIM, "run", str(write(n))]) for n in (size, 10 * size))
    print(f"{what:28} {size:6}: {small:5.2f} s {small_mib:4} MiB   {10 * size:7}: {large:5.2f} s {large_mib:4} MiB"
          f"   {large / small:4.1f} times", flush=True)


def start(folder: Path) -> None:
    example, _ = measure([WARPSIM, "run", "examples/transpose.json"], 5)
    jdk = os.environ["JAVA_HOME"] + "/bin/" if "JAVA_HOME" in os.environ else ""
    jars = "sim-cli/target/lib/*"
    subprocess.run([jdk + "javac", "-cp", jars, "-d", folder, BARE_START], check=True)
    bare, _ = measure([jdk + "java", "-cp", f"{folder}:{jars}", "io.github.warpsim.bench.BareStart"], 5)
    print(f"first example {example:.2f} s, BareStart {bare:.2f} s, limit {1.5 * bare + 0.5:.2f} s", flush=True)


def blocks(folder: Path) -> None:
    compare("blocks", 20_000, lambda n: workload(folder, module("branches", 1), [0], n, 256))


def launches(folder: Path) -> None:
    compare("launches", 1_000, lambda n: workload(folder, module("branches", 1), [0] * n, 4, 256))


def ptx(folder: Path) -> None:
    def long_kernel(shape: str) -> Callable[[int], Path]:
        return lambda n: workload(folder, module(shape, n // 8), [0])

    for shape in SECTIONS:
        compare(f"instructions: {shape}", 8_000, long_kernel(shape))
    compare("instructions: kernels", 8_000, lambda n: workload(folder, module("branches", 10, n // 80), list(range(n // 80))))


def main(chosen: list[str]) -> None:
    parts = {part.__name__: part for part in (start, blocks, launches, ptx)}
    if not set(chosen) <= set(parts):
        sys.exit(__doc__)
    subprocess.run([WARPSIM, "--version"], check=True)  # Builds, if need be.
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])

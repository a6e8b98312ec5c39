#!/usr/bin/env python3
"""Runs the workload that tensor_forms.py writes on a real GPU.

    record_forms.py FORMS.json OUT.json     a hash of each form's buffer, and its Nsight Compute counters
    record_forms.py FORMS.json OUT.npz      every buffer in full, to study a difference

Needs numpy, cuda-bindings and, for the counters, ncu.
"""

import csv
import ctypes
import hashlib
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from cuda.bindings import driver as cu

import workload
from record import call, median, pack, parameter_types

METRICS = ["memory_l1_wavefronts_shared", *(f"l1tex__t_{unit}_pipe_lsu_mem_global_op_{op}.sum"
                                            for unit in ("requests", "sectors") for op in ("ld", "st"))]


def run(path: Path, out: Path) -> None:
    case = workload.load(path)
    ptx = (path.parent / case["source"]).read_text()
    call(cu.cuInit, 0)
    call(cu.cuCtxSetCurrent, call(cu.cuDevicePrimaryCtxRetain, call(cu.cuDeviceGet, 0)))
    module = call(cu.cuModuleLoadData, ptx.encode() + b"\0")
    data = {name: workload.initial_data(spec, path.parent) for name, spec in case["buffers"].items()}
    handles = {name: int(call(cu.cuMemAlloc, array.nbytes)) for name, array in data.items()}
    for name, array in data.items():
        call(cu.cuMemcpy, handles[name], array.ctypes.data, array.nbytes)
    results = {}
    for launch in case["launches"]:
        name = launch["kernel"]
        values = [ctypes.create_string_buffer(pack(a, t, handles)) for a, t in zip(launch["args"], parameter_types(ptx, name))]
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        try:
            call(cu.cuLaunchKernel, call(cu.cuModuleGetFunction, module, name.encode()), launch["grid"], 1, 1,
                 launch["block"], 1, 1, 0, 0, ctypes.addressof(pointers), 0)
            call(cu.cuCtxSynchronize)
        except RuntimeError as error:
            # A fault spoils the context, so go on in a new process without that form.
            print(f"{name}: {error}", file=sys.stderr)
            rest_without(path, case, name, out)
            return
        if name in data:
            call(cu.cuMemcpy, data[name].ctypes.data, handles[name], data[name].nbytes)
            results[name] = data[name]
    np.savez_compressed(out, allow_pickle=False, **results)


def rest_without(path: Path, case: dict, kernel: str, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rest = Path(folder, "forms.json")
        rest.write_text(json.dumps(case | {"source": str((path.parent / case["source"]).resolve()),
                                           "launches": [x for x in case["launches"] if x["kernel"] != kernel]}))
        subprocess.run([sys.executable, __file__, rest, out], check=True)


def record(path: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        buffers, table = Path(folder, "buffers.npz"), Path(folder, "ncu.csv")
        subprocess.run(["ncu", "--clock-control", "none", "--cache-control", "none", "--csv", "--page", "raw",
                        "--print-units", "base", "--kernel-name", "regex:_", "--metrics", ",".join(METRICS),
                        "--log-file", table, sys.executable, __file__, path, buffers], check=False)
        text = table.read_text()
        rows = {row["Kernel Name"]: row for row in csv.DictReader(io.StringIO(text[text.find('"ID"'):]))}
        forms = {name: {"sha256": hashlib.sha256(data.data).hexdigest(),
                        "metrics": {metric: median([rows.get(name, {})], metric) for metric in METRICS}}
                 for name, data in np.load(buffers).items()}
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(form)}" for name, form in forms.items())
    out.write_text(f'{{"version": 1, "forms": {{\n{lines}}}}}\n')


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    (run if sys.argv[2].endswith(".npz") else record)(Path(sys.argv[1]), Path(sys.argv[2]))

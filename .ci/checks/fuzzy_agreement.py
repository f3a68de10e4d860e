"""Runs each engine that infgmn's `exports` example wrote in fuzzylite and Octave."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

TOLERANCE = 1e-4
OCTAVE_ROWS = 3


def fuzzylite(engine, inputs):
    rows = engine.with_suffix(".fld")
    np.savetxt(rows, inputs)
    options = f"-if {engine.suffix[1:]} -of fld -decimals 12 -dheader false -dinputs false".split()
    printed = subprocess.check_output(["fuzzylite", "-i", engine, "-d", rows, *options], text=True)
    return np.loadtxt(printed.splitlines(), ndmin=2)


def octave(engine, inputs):
    copy, rows = engine.with_name("octave.fis"), engine.with_name("octave.txt")
    shutil.copy(engine, copy)
    np.savetxt(rows, inputs)
    script = f"pkg load fuzzy-logic-toolkit; printf('%.17g\\n', evalfis(load('{rows}'), readfis('{copy}'))')"
    printed = subprocess.check_output(["octave-cli", "--quiet", "--eval", script], text=True)
    return np.loadtxt(printed.splitlines()).reshape(len(inputs), -1)


def agrees(tool, engine, rows, limit=None):
    count = int(re.search(r"NumInputs=(\d+)", engine.with_suffix(".fis").read_text())[1])
    table = np.loadtxt(engine.with_suffix(f".{rows}"))
    inputs, ours = table[:limit, :count], table[:limit, count:]
    spans = np.ptp(table[:, count:], axis=0)
    theirs = tool(engine, inputs)
    assert theirs.shape == ours.shape, f"{engine.name}: {theirs.shape} answers for {ours.shape}"
    error = np.max(np.abs(theirs - ours) / np.where(spans > 0, spans, 1))
    print(f"{tool.__name__:9} {engine.name:20} {rows:8} error {error:.1e} of the output range")
    return error <= TOLERANCE


engines = sorted(Path(sys.argv[1]).glob("*.fll"))
assert len(engines) == 4, engines
results = []
for fll in engines:
    for suffix in [".fll", ".fis", ".fcl"]:
        results += [agrees(fuzzylite, fll.with_suffix(suffix), rows) for rows in ["training", "anywhere"]]
    for suffix in [".fis", ".fis-matlab"]:
        results.append(agrees(octave, fll.with_suffix(suffix), "training", OCTAVE_ROWS))
    ElementTree.parse(fll.with_suffix(".svg"))
sys.exit(0 if all(results) else "an export disagrees with recall")

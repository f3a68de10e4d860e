"""igmm against scikit-learn and linfa, and infgmn's recall against fuzzylite, on one thread.

Each figure is the best of five in CPU time, except the peers' EM: that is run from three seeds,
and its fastest run and its best likelihood count. linfa's EM is run once, and fuzzylite times itself
by the clock.
"""

import json
import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import numpy as np
from sklearn.mixture import GaussianMixture

ROWS, COLUMNS, COMPONENTS, RULES, INPUTS = 100_000, 8, 16, 16, 4
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release"


def run(binary: str, *arguments: str | Path) -> dict[str, Any]:
    return json.loads(subprocess.check_output([RELEASE / binary, *arguments]))


def best(work: Callable[[], object], repeat: int = 5) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeat))


def row(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours * 1e3:.1f} ms | {peer} {theirs * 1e3:.0f} ms | {theirs / ours:.1f}× |")


def clusters(rng: np.random.Generator, reach: int) -> list[np.ndarray]:
    """Training and held-out rows from clusters of random shape and unit size, centred within `reach`."""
    centres = rng.uniform(-reach, reach, (COMPONENTS, COLUMNS))
    shapes = rng.normal(size=(COMPONENTS, COLUMNS, COLUMNS)) / COLUMNS**0.5 * 0.6 + 0.8 * np.eye(COLUMNS)
    labels = rng.integers(COMPONENTS, size=2 * ROWS)
    noise = rng.normal(size=(2 * ROWS, COLUMNS))
    return np.split(centres[labels] + np.einsum("nij,nj->ni", shapes[labels], noise), 2)


def mixtures(folder: Path, kind: str, reach: int, first: bool) -> None:
    training, held_out = clusters(np.random.default_rng(reach), reach)
    files = folder / "training", folder / "held-out"
    training.tofile(files[0])
    held_out.tofile(files[1])
    ours = run("fuzzy_side", "mixture", *files)
    models = [GaussianMixture(COMPONENTS, random_state=seed) for seed in range(3)]
    learning = min(best(partial(model.fit, training), repeat=1) for model in models)
    likelihood = max(model.score(held_out) for model in models)
    work = f"igmm learning, {kind} clusters (log-likelihood {ours['likelihood']:.2f}, EM {likelihood:.2f})"
    assert ours["components"] == COMPONENTS and ours["likelihood"] > 1.02 * likelihood, work
    row(work, ours["learning"], "scikit-learn", learning)
    if first:
        linfa = run("linfa_mixture", *files)
        row(f"igmm learning, {kind} clusters", ours["learning"], "linfa", linfa["learning"])
        work = f"igmm scoring, {ROWS:,} × {COLUMNS}, {COMPONENTS} full components"
        row(work, ours["scoring"], "scikit-learn", best(lambda: models[0].score_samples(held_out)))
        row(work, ours["scoring"], "linfa", linfa["scoring"])


def engine(rng: np.random.Generator) -> str:
    """Every rule has its own set on every input, and the centroid has fuzzylite's usual 100 steps."""

    def terms(width: float) -> list[str]:
        return [f"term: t{k} Gaussian {rng.random()} {width}" for k in range(RULES)]

    lines = ["Engine: bench"]
    for i in range(INPUTS):
        lines += [f"InputVariable: x{i}", "range: 0 1", *terms(0.4)]
    lines += ["OutputVariable: y", "range: -0.5 1.5", "aggregation: UnboundedSum", "defuzzifier: Centroid 100"]
    lines += [*terms(0.05), "RuleBlock: rules", "conjunction: AlgebraicProduct", "implication: AlgebraicProduct"]
    for k in range(RULES):
        lines.append(f"rule: if {' and '.join(f'x{i} is t{k}' for i in range(INPUTS))} then y is t{k}")
    return "\n".join(lines)


def rules(folder: Path) -> None:
    rng = np.random.default_rng(0)
    fll, rows, fld, tsv = (folder / name for name in ["bench.fll", "rows", "rows.fld", "times.tsv"])
    fll.write_text(engine(rng))
    inputs = rng.random((10_000, INPUTS))
    inputs.tofile(rows)
    np.savetxt(fld, inputs, header=" ".join(f"x{i}" for i in range(INPUTS)), comments="")
    ours = run("fuzzy_side", "rules", fll, rows)
    options = ["-if", "fll", "-of", "fld", "-decimals", "9", "-dheader", "false", "-dinputs", "false"]
    theirs = subprocess.check_output(["fuzzylite", "-i", fll, "-d", fld, *options]).split()[:100]
    np.testing.assert_allclose(ours["first"], np.array(theirs, float), atol=1e-4)

    # fuzzylite's own benchmark times the inference alone, in nanoseconds per run.
    subprocess.run(["fuzzylite", "benchmark", fll, fld, "5", tsv], check=True, capture_output=True)
    fastest = min(map(float, tsv.read_text().split()[-5:])) * 1e-9
    row(f"infgmn recall, {len(inputs):,} rows, {RULES} rules, {INPUTS} inputs", ours["recall"], "fuzzylite", fastest)


build = "cargo build --quiet --release -p evac-benches --bin fuzzy_side --bin linfa_mixture"
subprocess.run([*build.split(), "--features", "linfa"], check=True)
with tempfile.TemporaryDirectory() as name:
    mixtures(Path(name), "separate", 10, first=True)
    mixtures(Path(name), "overlapping", 3, first=False)
    rules(Path(name))

"""igmm's held-out log-likelihood on ordered and shuffled streams, beside scikit-learn's mixture."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.mixture import GaussianMixture

FUZZY_SIDE = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release/fuzzy_side"
ROWS = 5000
RNG = np.random.default_rng(0)
Stream = Callable[[], np.ndarray]


def curve(path: Callable[[np.ndarray], list[np.ndarray]]) -> Stream:
    return lambda: np.column_stack(path(np.sort(RNG.uniform(0, 2 * np.pi, ROWS)))) + RNG.normal(0, 0.05, (ROWS, 2))


def clusters(columns: int, count: int) -> Stream:
    centres = RNG.normal(0, 8 / columns**0.5, (count, columns))
    shapes = RNG.normal(0, 0.6 / columns**0.5, (count, columns, columns)) + 0.8 * np.eye(columns)

    def draw() -> np.ndarray:
        labels = np.sort(RNG.integers(count, size=ROWS))
        return centres[labels] + np.einsum("nij,nj->ni", shapes[labels], RNG.normal(size=(ROWS, columns)))

    return draw


def ours(stream: np.ndarray, held_out: np.ndarray) -> str:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "stream"), Path(folder, "held-out")
        stream.tofile(files[0])
        held_out.tofile(files[1])
        result = json.loads(subprocess.check_output([FUZZY_SIDE, "stream", *files, str(stream.shape[1])]))
    return f"{result['likelihood']:.2f} ({result['components']})"


def peer(rows: np.ndarray, held_out: np.ndarray) -> str:
    counts = [1, 2, 3, 4, 5, 6, 8] + ([12, 16, 24, 32] if rows.shape[1] == 2 else [])
    models = [GaussianMixture(count, random_state=0).fit(rows) for count in counts]
    chosen = min(models, key=lambda model: model.bic(rows))
    best = max([chosen, models[0]], key=lambda model: model.score(held_out))
    return f"{best.score(held_out):.2f} ({best.n_components})"


streams = {
    "three periods of a sine": curve(lambda time: [3 * time, np.sin(3 * time)]),
    "a ring": curve(lambda time: [np.cos(time), np.sin(time)]),
    **{f"5 clusters in {columns} columns": clusters(columns, 5) for columns in [2, 10, 30]},
    "one Gaussian in 30 columns": clusters(30, 1),
}
print(f"\n| {ROWS:,} rows of | in order (components) | shuffled | scikit-learn |\n| --- | --- | --- | --- |")
for name, draw_stream in streams.items():
    ordered, unseen = draw_stream(), draw_stream()
    shuffled = RNG.permutation(ordered)
    print(f"| {name} | {ours(ordered, unseen)} | {ours(shuffled, unseen)} | {peer(shuffled, unseen)} |", flush=True)

"""Each learner's fit and its prediction of one row, small and large, against scikit-learn and SciPy.

The rows are Friedman's first problem with 8 inputs, standardised. The rules are also fitted to each
table in EVAC_TABLES, separated as in PATH, less a fifth of its rows. Times are CPU time on one
thread, the best of five. Each fit prints with its RMSE on unseen rows. The networks have the
peer's settings, so they count only if their error is about as low.
"""

import json
import os
import re
import subprocess
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.linalg
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.mixture import GaussianMixture
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

LEARNERS = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release/learners"
RULES, WIDTH_FACTOR, KMEANS_ROUNDS, SINGLE_ROWS = 16, 4, 30, 50
Predict = Callable[[np.ndarray], np.ndarray]
Split = tuple[np.ndarray, np.ndarray]


def boosting(x: np.ndarray, y: np.ndarray, _rules: int) -> Predict:
    return HistGradientBoostingRegressor(random_state=0).fit(x, y).predict


def mixture(x: np.ndarray, y: np.ndarray, components: int) -> Predict:
    """scikit-learn has no regression by a mixture, so NumPy conditions it on the inputs."""
    model = GaussianMixture(components, random_state=0).fit(np.column_stack([x, y]))
    precisions = np.linalg.inv(model.covariances_[:, :-1, :-1])
    slopes = np.einsum("kij,kj->ki", precisions, model.covariances_[:, :-1, -1])
    peaks = np.log(model.weights_) + 0.5 * np.linalg.slogdet(precisions)[1]

    def predict(rows: np.ndarray) -> np.ndarray:
        offsets = rows - model.means_[:, None, :-1]
        shares = softmax(peaks[:, None] - 0.5 * (offsets @ precisions * offsets).sum(axis=2), axis=0)
        return (shares * (model.means_[:, -1:] + np.einsum("kni,ki->kn", offsets, slopes))).sum(axis=0)

    return predict


def perceptron(x: np.ndarray, y: np.ndarray, epochs: int, *hidden: int) -> Predict:
    network = MLPRegressor(hidden_layer_sizes=hidden, max_iter=epochs, n_iter_no_change=epochs, random_state=0)
    return network.fit(x, y).predict


def radial_basis(x: np.ndarray, y: np.ndarray, centres: int, factor: int) -> Predict:
    clusters = KMeans(centres, n_init=1, max_iter=KMEANS_ROUNDS, random_state=0).fit(x)
    width = factor * np.sqrt(clusters.inertia_ / len(x))

    def responses(rows: np.ndarray) -> np.ndarray:
        return rbf_kernel(rows, clusters.cluster_centers_, gamma=0.5 / width**2)

    design = np.ones((len(x), centres + 1), order="F")
    design[:, 1:] = responses(x)
    weights = scipy.linalg.lstsq(design, y, overwrite_a=True, check_finite=False)[0]
    return lambda rows: weights[0] + responses(rows) @ weights[1:]


PEERS = {
    "infgmn": ("boosting", boosting),
    "interpolation": ("boosting", boosting),
    "igmm": ("scikit-learn and NumPy", mixture),
    "mlp": ("scikit-learn", perceptron),
    "rbf": ("scikit-learn and SciPy", radial_basis),
}


def best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=5))


def our_figures(learner: str, split: Split, sizes: tuple[int, ...]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "train"), Path(folder, "test")
        for rows, path in zip(split, files, strict=True):
            rows.astype("<f8").tofile(path)
        command = [LEARNERS, *files, str(split[0].shape[1] - 1), learner, *map(str, sizes)]
        return json.loads(subprocess.check_output(command, env=os.environ | {"RAYON_NUM_THREADS": "1"}))


def peer_figures(fit: Callable[..., Predict], split: Split, sizes: tuple[int, ...]) -> dict[str, float]:
    train, test = split
    x, y, unseen = map(np.ascontiguousarray, (train[:, :-1], train[:, -1], test[:, :-1]))
    models: list[Predict] = []
    fitting = best(lambda: models.append(fit(x, y, *sizes)))
    predict = models[0]
    return {
        "fit": fitting,
        "row": best(lambda: [predict(row) for row in unseen[:SINGLE_ROWS, None]]) / SINGLE_ROWS,
        "rmse": np.sqrt(np.mean((predict(unseen) - test[:, -1]) ** 2)),
    }


def ratio(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def compare(learner: str, model: str, split: Split, *sizes: int, table: str = "") -> None:
    name, fit = PEERS[learner]
    ours, theirs = our_figures(learner, split, sizes), peer_figures(fit, split, sizes)
    shape = f"{table}{len(split[0]):,} × {split[0].shape[1] - 1}"
    assert learner not in ("mlp", "rbf") or ours["rmse"] < 1.05 * theirs["rmse"], (learner, shape, ours, theirs)
    fits = [f"{1e3 * side['fit']:,.1f} ms (RMSE {side['rmse']:#.3g})" for side in (ours, theirs)]
    rows = [f"{1e9 * side['row']:,.0f} ns" for side in (ours, theirs)]
    for work, key, cells in [(f"fit, {shape}, {model}", "fit", fits), ("one row of that", "row", rows)]:
        print(f"| {learner} {work} | {cells[0]} | {name} {cells[1]} | {ratio(theirs[key] / ours[key])}× |", flush=True)


def friedman(rows: int) -> Split:
    table = scale(np.column_stack(make_friedman1(rows + 5000, 8, noise=1.0, random_state=0)))
    return table[:rows], table[rows:]


def surface(rows: int) -> Split:
    """A smooth function of two inputs, as interpolation is meant for."""
    x = np.random.default_rng(0).random((rows + 5000, 2))
    table = scale(np.column_stack([x, np.exp(2 * x[:, 0]) * (1 + 3 * x[:, 1] ** 2)]))
    return table[:rows], table[rows:]


def from_file(path: Path) -> Split:
    has_header = not re.search(r"\d$", path.read_text().splitlines()[0].strip())
    table = pd.read_csv(path, header=0 if has_header else None)
    rows = np.column_stack([pd.get_dummies(table.iloc[:, :-1], dtype=float), table.iloc[:, -1]])
    rows = np.random.default_rng(0).permutation(rows)
    return rows[len(rows) // 5 :], rows[: len(rows) // 5]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    threadpool_limits(1)
    small, large = friedman(1000), friedman(50_000)
    for path in map(Path, filter(None, os.environ.get("EVAC_TABLES", "").split(os.pathsep))):
        compare("infgmn", f"{RULES} rules", from_file(path), RULES, table=f"{path.stem}, ")
    for split in [small, friedman(10_000), friedman(100_000)]:
        compare("infgmn", f"{RULES} rules", split, RULES)
    for split in [surface(1000), surface(50_000)]:
        compare("interpolation", f"{RULES} rules", split, RULES)
    compare("igmm", "4 components", small, 4)
    compare("igmm", "16 components", large, 16)
    compare("mlp", "24 hidden, 1,000 epochs", small, 1000, 24)
    compare("mlp", "24 hidden, 40 epochs", large, 40, 24)
    compare("mlp", "256 × 256 hidden, 4 epochs", large, 4, 256, 256)
    compare("rbf", "50 centres", small, 50, WIDTH_FACTOR)
    compare("rbf", "200 centres", large, 200, WIDTH_FACTOR)


main()

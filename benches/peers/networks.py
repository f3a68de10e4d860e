"""mlp and rbf against scikit-learn and SciPy, on Friedman's first problem: 50,000 rows, 8 inputs.

Times are CPU time on one thread, the best of three. Ours is the whole process, reading the data
included. A row counts only if our error on unseen rows is about as low as the peer's.
"""

import json
import os
import resource
import subprocess
import tempfile
import time
import warnings

import numpy as np
import scipy.linalg
from sklearn.cluster import KMeans
from sklearn.datasets import make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

ROWS = 50_000
CENTRES, WIDTH_FACTOR, KMEANS_ROUNDS = 200, 4, 30


def build():
    command = "cargo build -q --release -p evac-benches --bin networks --message-format json"
    messages = subprocess.check_output(command.split(), text=True).splitlines()
    return next(path for line in messages if (path := json.loads(line).get("executable")))


def ours(binary, train, test, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/train", f"{folder}/test"]
        for rows, path in zip([train, test], files):
            rows.astype("<f8").tofile(path)
        start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [binary, *files, *map(str, arguments)]
        rmse = float(subprocess.check_output(command, env=os.environ | {"RAYON_NUM_THREADS": "1"}))
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start, rmse


def peer(fit_and_predict, train, test, *arguments):
    x, y, unseen = (np.ascontiguousarray(part) for part in (train[:, :-1], train[:, -1], test[:, :-1]))
    start = time.process_time()
    predicted = fit_and_predict(x, y, unseen, *arguments)
    return time.process_time() - start, np.sqrt(np.mean((predicted - test[:, -1]) ** 2))


def peer_mlp(x, y, unseen, epochs, *hidden):
    network = MLPRegressor(hidden_layer_sizes=hidden, max_iter=epochs, n_iter_no_change=epochs, random_state=0)
    return network.fit(x, y).predict(unseen)


def peer_rbf(x, y, unseen, centres, factor):
    clusters = KMeans(centres, n_init=1, max_iter=KMEANS_ROUNDS, random_state=0).fit(x)
    width = factor * np.sqrt(clusters.inertia_ / len(x))

    def responses(rows):
        return rbf_kernel(rows, clusters.cluster_centers_, gamma=0.5 / width**2)

    design = np.ones((len(x), centres + 1), order="F")
    design[:, 1:] = responses(x)
    weights = scipy.linalg.lstsq(design, y, overwrite_a=True, check_finite=False)[0]
    return weights[0] + responses(unseen) @ weights[1:]


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    threadpool_limits(1)
    binary = build()
    rows = scale(np.column_stack(make_friedman1(2 * ROWS, 8, noise=1.0, random_state=0)))
    train, test = rows[:ROWS], rows[ROWS:]
    for work, learner, other, sizes, unseen, repeats, target in [
        ("mlp epoch, 50,000 × 8, batch 200, 24 hidden", "mlp", peer_mlp, (40, 24), test[:5000], 40, 3),
        ("mlp epoch, the same, 256 × 256 hidden", "mlp", peer_mlp, (4, 256, 256), test[:5000], 4, 1.2),
        ("rbf fit and predict, 50,000 × 8, 200 centres", "rbf", peer_rbf, (CENTRES, WIDTH_FACTOR), test, 1, 2),
    ]:
        runs = [(ours(binary, train, unseen, learner, *sizes), peer(other, train, unseen, *sizes)) for _ in range(3)]
        (our_time, our_rmse), (peer_time, peer_rmse) = map(min, zip(*runs))
        assert our_rmse < 1.05 * peer_rmse, f"{work}: RMSE {our_rmse} against {peer_rmse}"
        name = "scikit-learn" if learner == "mlp" else "scikit-learn and SciPy"
        print(
            f"| {work} | {1e3 * our_time / repeats:.1f} ms (RMSE {our_rmse:.3f}) "
            f"| {name}: {1e3 * peer_time / repeats:.1f} ms (RMSE {peer_rmse:.3f}) "
            f"| {peer_time / our_time:.1f}× | {target}× |",
            flush=True,
        )


main()

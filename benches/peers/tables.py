"""Tuned rules beside a tree, FIGS, Cubist and boosting, on the folds of `fit_csv`.

It also checks each exported rule against the definition of a true rule, without our code. Name
further tables in EVAC_TABLES, separated as in PATH.
"""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cubist import Cubist
from imodels import FIGSRegressor
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

FIT_CSV = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release/examples/fit_csv"
PEERS = {
    "tree": DecisionTreeRegressor(max_leaf_nodes=16, random_state=0),
    "FIGS": FIGSRegressor(max_rules=16),
    "Cubist": Cubist(n_rules=16, n_committees=1, random_state=0),
    "boosting": HistGradientBoostingRegressor(random_state=0),
}


def tables() -> dict[str, pd.DataFrame]:
    made = {
        "Friedman 1": datasets.make_friedman1(1000, noise=1, random_state=0),
        "Friedman 3": datasets.make_friedman3(1000, noise=0.1, random_state=0),
        "diabetes": datasets.load_diabetes(return_X_y=True, scaled=False),
    }
    found = {name: pd.DataFrame(np.column_stack(table)) for name, table in made.items()}
    for path in map(Path, filter(None, os.environ.get("EVAC_TABLES", "").split(os.pathsep))):
        has_header = not re.search(r"\d$", path.read_text().splitlines()[0].strip())
        table = pd.read_csv(path, header=0 if has_header else None)
        inputs = pd.get_dummies(table.iloc[:, :-1], dtype=float)
        found[path.stem] = pd.DataFrame(np.column_stack([inputs, table.iloc[:, -1]]))
    return {name: table.add_prefix("x") for name, table in found.items()}


def membership(shape: str, first: float, second: float, values: np.ndarray) -> np.ndarray:
    if shape == "Ramp":
        return np.clip((values - first) / (second - first), 0, 1)
    return np.exp(-0.5 * ((values - first) / second) ** 2)


def true_rules(fll: str, table: pd.DataFrame) -> list[bool]:
    terms = {}
    for section in re.split(r"^(?:In|Out)putVariable: ", fll, flags=re.MULTILINE)[1:]:
        for word, shape, first, second in re.findall(r"term: (\w+) (\w+) (\S+) (\S+)", section):
            terms[section.split()[0], word] = shape, float(first), float(second)
    firings, conclusions = [], []
    for rule in re.findall(r"rule: if (.*)", fll):
        *conditions, conclusion = re.findall(r"(\w+) is (\w+)", rule)
        degrees = [membership(*terms[name, word], table[name].to_numpy()) for name, word in conditions]
        firings.append(np.prod(degrees, axis=0))
        conclusions.append(terms[conclusion][1])
    strongest, target = np.argmax(firings, axis=0), table.iloc[:, -1].to_numpy()
    won = [target[strongest == rule] for rule in range(len(conclusions))]
    return [
        len(rows) >= 0.01 * len(target) and abs(rows.mean() - conclusion) <= 0.5 * target.std()
        for rows, conclusion in zip(won, conclusions, strict=True)
    ]


def fit_csv(*arguments: str | Path) -> dict[str, Any]:
    return json.loads(subprocess.check_output([FIT_CSV, *arguments, "--json"]))


def compare(name: str, table: pd.DataFrame, folder: Path) -> None:
    csv, fll, held_out = folder / "table.csv", folder / "rules.fll", folder / "held-out.csv"
    table.to_csv(csv, index=False)
    cells = [name]
    for budget in ["8", "16"]:
        ours = fit_csv(csv, "--max-rules", budget, "-o", fll, "--predictions", held_out)
        true = true_rules(fll.read_text(), table)
        cells += [f"{ours['rmse']:.3g} ({ours['r_squared']:.3f})", f"{sum(true)} of {len(true)}"]
    cells.append(f"{ours['conditions']:.1f}")
    inputs, target = table.iloc[:, :-1], table.iloc[:, -1].to_numpy()
    folds = PredefinedSplit(pd.read_csv(held_out)["fold"])
    for peer in PEERS.values():
        error = np.mean((cross_val_predict(peer, inputs, target, cv=folds) - target) ** 2)
        cells.append(f"{np.sqrt(error):.3g} ({1 - error / target.var():.3f})")
    print(f"| {' | '.join(cells)} |", flush=True)


print(f"\n| table | 8 rules | true | 16 rules | true | conditions | {' | '.join(PEERS)} |")
print("| --- " * (6 + len(PEERS)) + "|")
with tempfile.TemporaryDirectory() as scratch:
    for title, rows in tables().items():
        compare(title, rows, Path(scratch))

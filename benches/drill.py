"""Prints the drill's table of docs/validation.md, from the two CSV files named on the command line.

The first has `time_s,door` for everybody who entered the stair; a door's name begins with its floor.
The second is the observed curve, `time_s,persons_out`. The landings' rooms are our own guess.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

EVAC = os.environ.get("EVAC", "target/release/evac")
ELEVATIONS = {"1": 0, "2": 4, "3": 7.5, "4": 11, "5": 14.5, "6": 18}
COUNTS = [150, 250]
LAWS = {"`measured`": ["--set", "model.preset=measured"], "`measured-rules`": ["--model", "measured-rules"], "`design`": []}


def scenario(entries: list[dict[str, str]]) -> str:
    room, door = "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))", "LINESTRING (0 1, 0 2.25)"
    floors = ", ".join(f'{{ name = "{name}", elevation = {height}, wkt = "{room}" }}' for name, height in ELEVATIONS.items())
    doors = ", ".join(f'{name} = "{door}"' for name in ELEVATIONS)
    people = ", ".join(f'{{ x = 0.7, y = 1.6, floor = "{row["door"][0]}", time = {row["time_s"]} }}' for row in entries)
    return f"""floors = [{floors}]
stairs = [{{ name = "stair", width = 1.25, riser = 0.175, tread = 0.325, flights = 2, doors = {{ {doors} }} }}]
exits = [{{ floor = "1", line = "LINESTRING (4 1.5, 4 2.57)" }}]
groups = [{{ people = [{people}] }}]
"""


def line(name: str, times: np.ndarray) -> None:
    print(f"| {name} | {' | '.join(f'{time:.0f} s' for time in times)} |")


entered, observed = map(Path, sys.argv[1:])
seconds, out = np.loadtxt(observed, delimiter=",", skiprows=1).T
line("observed", np.interp(COUNTS, out, seconds))
with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "drill.toml")
    file.write_text(scenario(list(csv.DictReader(entered.read_text().splitlines()))))
    for name, options in LAWS.items():
        done = subprocess.run([EVAC, "run", file, "--runs", "10", "--json", *options], stdout=subprocess.PIPE, check=True)
        runs = json.loads(done.stdout)["runs"]
        line(name, np.mean([np.sort(run["exit_times"])[np.subtract(COUNTS, 1)] for run in runs], axis=0))

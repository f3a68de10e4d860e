"""Prints the tables of docs/validation.md: measured crowds, our laws, and JuPedSim.

JuPedSim runs its default model (collision-free speed, default parameters) from our starting places,
and `evac measure` measures every trajectory. Run it from the root, after `source .ci/tools.sh`.
"""

import json
import os
import sqlite3
import statistics
import subprocess
import tempfile
import tomllib
from pathlib import Path

import jupedsim
import shapely

EVAC = os.environ.get("EVAC", "target/release/evac")
SEEDS, PEER_SEEDS, FPS = 10, 2, 10
LAWS = [["--set", "model.preset=measured"], ["--set", "model.preset=measured", "--model", "measured-rules"], ["--set", "model.preset=design"]]
scratch = tempfile.TemporaryDirectory()
SCENARIO, TRAJECTORY = Path(scratch.name, "scenario.toml"), Path(scratch.name, "run.sqlite")


def evac(*arguments):
    done = subprocess.run([EVAC, *map(str, arguments), "--json"], capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    return json.loads(done.stdout)


def ours(seed, options):
    evac("run", SCENARIO, "--seed", seed, "--trajectory", TRAJECTORY, "--fps", FPS, *options)


def peer(seed):
    keys = tomllib.loads(SCENARIO.read_text())
    ours(seed, ["--set", "run.max_time=0", "--set", "model.radius=0.203"])
    database = sqlite3.connect(TRAJECTORY)
    floor = shapely.from_wkt(database.execute("SELECT wkt FROM geometry").fetchone()[0])
    places = database.execute("SELECT pos_x, pos_y FROM trajectory_data WHERE frame = 0 ORDER BY id").fetchall()
    database.close()
    TRAJECTORY.unlink()
    writer = jupedsim.SqliteTrajectoryWriter(output_file=TRAJECTORY, every_nth_frame=100 // FPS)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor, trajectory_writer=writer)
    stages = [simulation.add_exit_stage(shapely.from_wkt(exit["area"]) & floor) for exit in keys["exits"]]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    for number, place in enumerate(places):
        group = number * len(keys["groups"]) // len(places)
        simulation.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(position=place, journey_id=journeys[group], stage_id=stages[group]))
    while simulation.agent_count() and simulation.elapsed_time() < keys["run"]["max_time"]:
        simulation.iterate()
    writer.close()


def flow(text):
    line = tomllib.loads(text)["lines"][0]["line"]

    def measure():
        found = evac("measure", TRAJECTORY, "--line", line)
        return found["lines"][0]["flow"] if found["lines"][0]["count"] == found["people"] else None

    return text, measure


def in_area(text, area, first, last, figure="speed"):
    return text, lambda: evac("measure", TRAJECTORY, "--area", area.wkt, "--frames", f"{first * FPS}..{last * FPS}")["areas"][0][figure]


def corridor(width, density, ways=1):
    """50 m of a long corridor are filled, and the middle is measured before the ends are felt."""
    ends = [("east", shapely.box(69, 0, 70, width)), ("west", shapely.box(-70, 0, -69, width))][:ways]
    exits = ", ".join(f'{{ name = "{name}", area = "{area}" }}' for name, area in ends)
    groups = ", ".join(f'{{ density = {density / ways}, area = "{shapely.box(-25, 0, 25, width)}", exit = "{name}" }}' for name, _ in ends)
    text = f'floor.wkt = "{shapely.box(-70, 0, 70, width)}"\nexits = [{exits}]\ngroups = [{groups}]\nrun.max_time = 15'
    return in_area(text, shapely.box(-5, 0, 8, width), 6, 14)


def example(name):
    return Path("examples/calibration", name + ".toml").read_text()


def narrowing(width, count):
    return example("narrowing").replace("0.55 ", f"{0.9 - width / 2:.2f} ").replace("1.25 ", f"{0.9 + width / 2:.2f} ").replace("count = 148", f"count = {count}")


def cell(simulate, measure, seeds):
    values = [simulate(seed) or measure() for seed in range(101, 101 + seeds)]
    return "jams" if None in values else f"{statistics.mean(values):.2f}"


def table(cases):
    print("\n| | real | `measured` | its rules | `design` | JuPedSim |\n| --- | --- | --- | --- | --- | --- |")
    for name, real, (text, measure) in cases:
        SCENARIO.write_text(text)
        cells = [cell(lambda seed: ours(seed, law), measure, SEEDS) for law in LAWS] + [cell(peer, measure, PEER_SEEDS)]
        print(f"| {name} | {real:.2f} | {' | '.join(cells)} |", flush=True)


SPEEDS = [(0.50, 1.34), (1.14, 1.20), (1.68, 0.96), (2.06, 0.66), (3.06, 0.34)]
BEFORE_EXIT = shapely.box(0, -2, 1.8, 0)
table([
    ("0.5 m bottleneck, /s", 1.148, flow(example("narrow"))),
    ("3 m bottleneck, /s", 6.69, flow(example("wide"))),
    ("0.7 m exit of a 1.8 m corridor, /s", 1.60, flow(narrowing(0.7, 148))),
    *[(f"1.8 m corridor at {density:.2f} /m², m/s", speed, corridor(1.8, density)) for density, speed in SPEEDS],
    ("counterflow in 4 m at 1 /m², m/s", 1.02, corridor(4, 1.0, ways=2)),
])
table([
    ("1.2 m exit of a 1.8 m corridor, /s", 2.29, flow(narrowing(1.2, 170))),
    ("1.8 m corridor fed by a crowd, /s", 2.67, flow(narrowing(1.8, 220))),
    ("5 m corridor at 0.3 /m², m/s", 1.42, corridor(5, 0.3)),
    ("density before the 1.2 m exit, /m²", 2.06, in_area(narrowing(1.2, 170), BEFORE_EXIT, 20, 60, "density")),
    ("density before the 0.7 m exit, /m²", 3.06, in_area(narrowing(0.7, 148), BEFORE_EXIT, 20, 75, "density")),
])

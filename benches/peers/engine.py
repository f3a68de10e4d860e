"""The simulator against LAMMPS and JuPedSim, and against itself on more threads, people and laws.

Our times are of the whole process, set-up included, by the clock. JuPedSim's are of its first steps
alone. EVAC_BUILDINGS names more scenarios to time, with colons between, and EVAC_SITE one with a large site.
"""

import json
import math
import os
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import jupedsim
import shapely

EVAC = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release" / "evac"
STEP, DESIGN_STEP = 0.01, 0.02
scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)


def timed(command: list[object], repeats: int = 5, statuses: tuple[int, ...] = (0, 3)) -> tuple[float, int]:
    """The best time in seconds, and the peak memory in bytes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], check=False, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        assert done.returncode in statuses, done.stdout + done.stderr
    return min(times), 1024 * int(done.stderr.split()[-1])


def ours(scenario: Path, *options: object, threads: int = 1, repeats: int = 5) -> tuple[float, int]:
    return timed([EVAC, "run", scenario, "--threads", threads, *options], repeats)


def answer(*arguments: object) -> dict[str, Any]:
    return json.loads(subprocess.run([EVAC, *map(str, arguments), "--json"], check=False, capture_output=True).stdout)


def row(work: str, our: str, peer: str = "", ratio: str = "") -> None:
    print(f"| {work} | {our} | {peer} | {ratio} |", flush=True)


def each(seconds: float) -> str:
    return f"{seconds * 1e9:,.0f} ns"


def write(name: str, text: str) -> Path:
    (FOLDER / name).write_text(text)
    return FOLDER / name


def hall(side: int, seconds: float) -> Path:
    """side² people at 1 /m², who walk east and do not reach the exit."""
    return write(
        f"hall-{side}.toml",
        f"""floor.wkt = "{shapely.box(0, 0, side + 100, side)}"
exits = [{{ name = "east", area = "{shapely.box(side + 98, 0, side + 100, side)}" }}]
groups = [{{ count = {side * side}, area = "{shapely.box(0, 0, side, side)}", radius = 0.25, desired_speed.uniform = [1.0, 1.6] }}]
model.preset = "helbing2000"
run.max_time = {seconds}
""",
    )


def tower(storeys: int, people: int) -> Path:
    """Open floors of 40 × 30 m with so many people on each upper one, and a stair and an exit at each corner."""
    upper = range(1, storeys + 1)
    floors = [f'{{ name = "0", elevation = 0, wkt = "{shapely.box(0, 0, 40, 30)}" }}']
    floors += [f'{{ name = "{floor}", elevation = {3.5 * floor}, like = "0" }}' for floor in upper]
    stairs, exits = [], []
    for x, y in [(0, 4), (0, 25), (40, 4), (40, 25)]:
        doors = ", ".join(f'{floor} = "LINESTRING ({x} {y}, {x} {y + 1})"' for floor in range(storeys + 1))
        stairs.append(f'{{ name = "{x}-{y}", width = 1.2, doors = {{ {doors} }} }}')
        left, wall = (3 if x == 0 else 35.5), (0 if y == 4 else 30)
        exits.append(f'{{ floor = "0", line = "LINESTRING ({left} {wall}, {left + 1.5} {wall})" }}')
    groups = [f'{{ floor = "{floor}", count = {people} }}' for floor in upper]
    tables = {"floors": floors, "stairs": stairs, "exits": exits, "groups": groups}
    return write(f"{storeys}-storeys.toml", "".join(f"{key} = [{', '.join(entries)}]\n" for key, entries in tables.items()))


def start_of(scenario: Path, *options: str) -> tuple[shapely.Geometry, list[tuple[float, float]]]:
    """The floor, and the places at which we start the crowd."""
    file = FOLDER / "start.sqlite"
    ours(scenario, "--set", "run.max_time=0", "--trajectory", file, *options, repeats=1)
    with sqlite3.connect(file) as database:
        floor = shapely.from_wkt(database.execute("SELECT wkt FROM geometry").fetchone()[0])
        return floor, database.execute("SELECT pos_x, pos_y FROM trajectory_data WHERE frame = 0").fetchall()


def lammps(places: list[tuple[float, float]], seconds: float) -> float:
    """Per person and step: Helbing's repulsion, cut at 1.3 m, with contact and drive; no walls and no routing."""
    density, steps = 80 / (math.pi / 6 * 0.5**3), round(seconds / STEP)
    atoms = "\n".join(f"{n + 1} {n % 4 + 1} 0.5 {density} {x} {y} 0" for n, (x, y) in enumerate(places))
    data = write("crowd.data", f"crowd\n\n{len(places)} atoms\n4 atom types\n-5 205 xlo xhi\n-10 110 ylo yhi\n-0.5 0.5 zlo zhi\n\nAtoms\n\n{atoms}\n")
    drives = "\n".join(f"group g{k} type {k}\nfix d{k} g{k} addforce {160 * (0.925 + 0.15 * k)} 0 0" for k in range(1, 5))
    script = write(
        "crowd.lammps",
        f"""units si
dimension 2
atom_style sphere
newton on
comm_modify vel yes
read_data {data}
pair_style hybrid/overlay buck 1.3 gran/hooke 1.2e5 0 0 30 1 1
pair_coeff * * buck {160 * math.exp(0.5 / 0.08)} 0.08 0
pair_coeff * * gran/hooke
neighbor 0.4 bin
neigh_modify every 1 delay 0 check yes
{drives}
fix drag all viscous 160
fix move all nve
timestep {STEP}
run {steps}
""",
    )
    return timed(["lmp", "-in", script, "-log", "none", "-screen", "none"], 3, statuses=(0,))[0] / len(places) / steps


def jupedsim_step(scenario: Path, *options: str) -> float:
    """Per person and step of the first 3 s under its social force model, each bound for the nearest exit."""
    floor, places = start_of(scenario, *options)
    simulation = jupedsim.Simulation(model=jupedsim.SocialForceModel(), geometry=floor, dt=STEP)
    centres = [shapely.Point(exit["centre"]) for exit in answer("check", scenario)["contents"]["exits"]]
    stages = [simulation.add_exit_stage(centre.buffer(0.2, cap_style="square")) for centre in centres]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    for number, place in enumerate(places):
        nearest = min(range(len(centres)), key=lambda exit: centres[exit].distance(shapely.Point(place)))
        simulation.add_agent(
            jupedsim.SocialForceModelAgentParameters(
                position=place, orientation=(1, 0), radius=0.15, desired_speed=1.075 + 0.15 * (number % 4),
                journey_id=journeys[nearest], stage_id=stages[nearest],
            )
        )
    start, person_steps = time.perf_counter(), 0
    for _ in range(round(3 / STEP)):
        person_steps += simulation.agent_count()
        simulation.iterate()
    return (time.perf_counter() - start) / person_steps


def our_step(scenario: Path, *options: str, repeats: int = 5) -> float:
    """Per person and step of a whole evacuation."""
    run = answer("run", scenario, *options)["runs"][0]
    person_seconds = sum(run["exit_times"]) + run["inside"] * run["simulated_time"]
    return ours(scenario, *options, repeats=repeats)[0] / (person_seconds / DESIGN_STEP)


def in_the_hall() -> float:
    """Returns LAMMPS's time for a person and step."""
    scenario, person_steps = hall(100, 20), 10_000 * 2000
    our, bare = ours(scenario)[0] / person_steps, lammps(start_of(scenario)[1], 20)
    row("10,000 people in a hall", each(our), f"LAMMPS {each(bare)}", f"{bare / our:.1f}×")
    peer = jupedsim_step(scenario)
    row("the same", each(our), f"JuPedSim {each(peer)}", f"{peer / our:.0f}×")

    rules = FOLDER / "rules.json"
    subprocess.run([EVAC, "train", scenario, "--set", "groups.0.count=2000", "-o", rules], check=True, capture_output=True)
    learned = ours(scenario, "--model", rules)[0] / person_steps
    row("the same under rules learned from its equations", each(learned), f"the equations {each(our)}", f"{our / learned:.2f}×")
    seconds, memory = ours(hall(1000, 20), repeats=1)
    large = seconds / 100 / person_steps
    row(f"1,000,000 people in a hall, in {memory / 1e6:.0f} bytes each", each(large), f"10,000 people {each(our)}", f"{our / large:.2f}×")
    return bare


def in_a_building(scenario: Path, bare: float) -> None:
    design, contents = ["--set", "model.preset=design"], answer("check", scenario)["contents"]
    our, people = our_step(scenario, *design), sum(group["count"] for group in contents["groups"])
    row(f"{people:,} people in `{scenario.stem}`", each(our), f"LAMMPS in the hall {each(bare)}", f"{bare / our:.2f}×")
    if not contents["floors"]:
        peer = jupedsim_step(scenario, *design)
        row("the same", each(our), f"JuPedSim {each(peer)}", f"{peer / our:.0f}×")


def rules_against_formula(scenario: Path) -> None:
    measured = ["--set", "model.preset=measured"]
    formula, rules = our_step(scenario, *measured), our_step(scenario, *measured, "--model", "measured-rules")
    row(f"`{scenario.stem}` under `measured-rules`", each(rules), f"`measured` {each(formula)}", f"{formula / rules:.2f}×")


def threads() -> None:
    for work, scenario, options in [
        ("100,000 people on two threads", hall(316, 10), []),
        ("16 runs of 10,000 people on two threads", hall(100, 5), ["--runs", 16]),
    ]:
        one, two = (ours(scenario, *options, threads=count, repeats=3)[0] for count in (1, 2))
        row(work, f"{two:.2f} s", f"one thread {one:.2f} s", f"{one / two:.2f}×")


def skyscraper() -> None:
    scenario, result = tower(50, 200), FOLDER / "skyscraper.json"
    seconds, memory = ours(scenario, "-o", result, repeats=1)
    simulated = json.loads(result.read_text())["evacuation_time"]["mean"]
    row("10,000 people on 50 storeys with four stairs", f"{seconds:.0f} s, {memory / 1e6:.0f} MB", f"real time {simulated:,.0f} s", f"{simulated / seconds:.0f}×")


def set_up(work: str, scenario: Path) -> None:
    seconds, memory = ours(scenario, "--set", "run.max_time=0.1", repeats=3)
    row(f"set-up of {work}", f"{seconds:.2f} s, {memory / 1e6:.0f} MB")


def street_grid() -> Path:
    blocks = [shapely.box(x + 4, y + 4, x + 36, y + 36).exterior for x in range(0, 2000, 40) for y in range(0, 2000, 40)]
    floor = shapely.Polygon(shapely.box(0, 0, 2000, 2000).exterior, blocks)
    exits = ", ".join(f'{{ area = "{shapely.box(x, y, x + 3, y + 3)}" }}' for x in (0, 1997) for y in (0, 1997))
    return write("grid.toml", f'floor.wkt = "{floor}"\nexits = [{exits}]\ngroups = [{{ count = 10000 }}]\n')


if __name__ == "__main__":
    bare = in_the_hall()
    office = Path("examples/scenarios/office.toml")
    more = [Path(name) for name in os.environ.get("EVAC_BUILDINGS", "").split(":") if name]
    for building in [office, *more, Path("examples/scenarios/tower.toml"), tower(10, 200)]:
        in_a_building(building, bare)
    for building in [hall(100, 20), office, *more]:
        rules_against_formula(building)
    threads()
    skyscraper()
    set_up("a 2 × 2 km grid of 2,500 blocks with four exits", street_grid())
    if "EVAC_SITE" in os.environ:
        set_up("a real site", Path(os.environ["EVAC_SITE"]))

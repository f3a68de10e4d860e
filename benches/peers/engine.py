"""The simulator against LAMMPS and JuPedSim, and against itself on more threads, people and laws.

Our times are of the whole process, set-up included, by the clock. EVAC_PLAN names a scenario with
a real plan (exits and one group of radius 0.2 m), and EVAC_SITE one with a large site.
"""

import json
import math
import os
import sqlite3
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

import jupedsim
import shapely

EVAC = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release" / "evac"
STEP = 0.01
scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)


def timed(command, repeats=5, statuses=(0, 3)):
    """The best time in seconds, and the peak memory in bytes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        assert done.returncode in statuses, done.stdout + done.stderr
    return min(times), 1024 * int(done.stderr.split()[-1])


def ours(scenario, *options, threads=1, repeats=5):
    return timed([EVAC, "run", scenario, "--threads", threads, *options], repeats)


def row(work, our, peer, ratio, target):
    print(f"| {work} | {our} | {peer} | {ratio} | {target} |", flush=True)


def write(name, text):
    (FOLDER / name).write_text(text)
    return FOLDER / name


def hall(side, seconds):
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


def start_of(scenario):
    """The floor, and the places at which we start the crowd."""
    file = FOLDER / "start.sqlite"
    ours(scenario, "--set", "run.max_time=0", "--trajectory", file, repeats=1)
    with sqlite3.connect(file) as database:
        floor = shapely.from_wkt(database.execute("SELECT wkt FROM geometry").fetchone()[0])
        return floor, database.execute("SELECT pos_x, pos_y FROM trajectory_data WHERE frame = 0").fetchall()


def lammps(places, seconds):
    """Helbing's repulsion, cut at 1.3 m, with contact and drive; no walls and no routing."""
    density = 80 / (math.pi / 6 * 0.5**3)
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
run {round(seconds / STEP)}
""",
    )
    return timed(["lmp", "-in", script, "-log", "none", "-screen", "none"], 3, statuses=(0,))[0]


def jupedsim_steps(scenario, radius, seconds):
    """The time of the steps alone, and the person-steps in them."""
    floor, places = start_of(scenario)
    simulation = jupedsim.Simulation(model=jupedsim.SocialForceModel(), geometry=floor, dt=STEP)
    areas = [shapely.from_wkt(exit["area"]) for exit in tomllib.loads(Path(scenario).read_text())["exits"]]
    stages = [simulation.add_exit_stage(area) for area in areas]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    for number, place in enumerate(places):
        nearest = min(range(len(areas)), key=lambda exit: areas[exit].distance(shapely.Point(place)))
        simulation.add_agent(
            jupedsim.SocialForceModelAgentParameters(
                position=place, orientation=(1, 0), radius=radius, desired_speed=1.075 + 0.15 * (number % 4),
                journey_id=journeys[nearest], stage_id=stages[nearest],
            )
        )
    start, person_steps = time.perf_counter(), 0
    for _ in range(round(seconds / STEP)):
        person_steps += simulation.agent_count()
        simulation.iterate()
    return time.perf_counter() - start, person_steps


def against_peers():
    scenario, person_steps = hall(100, 20), 10_000 * 2000
    our = ours(scenario)[0]
    each = lambda seconds: f"{seconds / person_steps * 1e9:,.0f} ns"
    peer = lammps(start_of(scenario)[1], 20)
    row("10,000 people in a hall, per person and step", each(our), f"LAMMPS {each(peer)}", f"{peer / our:.1f}×", "2×")
    peer = jupedsim_steps(scenario, 0.25, 20)[0]
    row("the same", each(our), f"JuPedSim {each(peer)}", f"{peer / our:.0f}×", "50×")

    design = ours(scenario, "--set", "model.preset=design")[0]
    row("the same under `design`", f"{design:.2f} s", f"`helbing2000` {our:.2f} s", f"{our / design:.2f}×", "0.5×")
    rules = FOLDER / "rules.json"
    subprocess.run([EVAC, "train", scenario, "--set", "groups.0.count=2000", "-o", rules], check=True, capture_output=True)
    learned = ours(scenario, "--model", rules)[0]
    row("the same under learned rules", f"{learned:.2f} s", f"`helbing2000` {our:.2f} s", f"{our / learned:.2f}×", "0.7×")

    large, memory = ours(hall(1000, 20), repeats=1)
    row("1,000,000 people, per person and step", each(large / 100), f"10,000 people {each(our)}", f"{large / 100 / our:.2f} of the cost", "at most 1.5")
    row("the same, peak memory per person", f"{memory / 1e6:.0f} bytes", "", "", "at most 400")


def on_a_plan(scenario):
    options = ["--set", "model.preset=helbing2000", "--set", "groups.0.radius=0.2"]
    run = json.loads(subprocess.run([EVAC, "run", scenario, "--json", *options], capture_output=True).stdout)["runs"][0]
    our = ours(scenario, *options)[0] / ((sum(run["exit_times"]) + run["inside"] * run["simulated_time"]) / STEP)
    seconds, person_steps = jupedsim_steps(scenario, 0.2, 3)
    peer = seconds / person_steps
    row(f"{run['people']:,} people in {Path(scenario).stem}, per person and step", f"{our * 1e9:.0f} ns", f"JuPedSim, first 3 s: {peer * 1e9:,.0f} ns", f"{peer / our:.0f}×", "300×")


def threads():
    for work, scenario, options, target in [
        ("100,000 people on two threads", hall(316, 10), [], "1.7×"),
        ("16 runs of 10,000 people on two threads", hall(100, 5), ["--runs", 16], "1.9×"),
    ]:
        one, two = (ours(scenario, *options, threads=count, repeats=3)[0] for count in (1, 2))
        row(work, f"{two:.2f} s", f"one thread {one:.2f} s", f"{one / two:.2f}×", target)


def set_up(work, scenario, target):
    seconds, memory = ours(scenario, "--set", "run.max_time=0.1", repeats=3)
    row(f"set-up of {work}", f"{seconds:.2f} s, {memory / 1e6:.0f} MB", "", "", target)


def street_grid():
    blocks = [shapely.box(x + 4, y + 4, x + 36, y + 36).exterior for x in range(0, 2000, 40) for y in range(0, 2000, 40)]
    floor = shapely.Polygon(shapely.box(0, 0, 2000, 2000).exterior, blocks)
    exits = ", ".join(f'{{ area = "{shapely.box(x, y, x + 3, y + 3)}" }}' for x in (0, 1997) for y in (0, 1997))
    return write("grid.toml", f'floor.wkt = "{floor}"\nexits = [{exits}]\ngroups = [{{ count = 10000 }}]\n')


against_peers()
on_a_plan(os.environ.get("EVAC_PLAN", "benches/peers/columns.toml"))
threads()
set_up("a 2 × 2 km grid of 2,500 blocks with four exits", street_grid(), "10 s, 2,000 MB")
if "EVAC_SITE" in os.environ:
    set_up("a real site", os.environ["EVAC_SITE"], "1 s")

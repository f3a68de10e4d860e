"""Writing SQLite trajectories against JuPedSim, and measuring them against PedPy.

Each figure is the best of five, by the clock. Ours includes flushing the file to disk and, for
measuring, starting the process; the peers' leaves out their imports.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import jupedsim
import pedpy
import shapely

PEOPLE, FRAMES = 1000, 250
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", "target")) / "release"
LINE = shapely.LineString([(395020, 5268000), (395020, 5268006)])
AREA = shapely.box(395015, 5268000, 395019, 5268004)


def best(timed):
    return min(timed() for _ in range(5))


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def our_writing(file):
    return float(subprocess.check_output([RELEASE / "trajectories", file, str(PEOPLE), str(FRAMES)]))


def jupedsim_writing(file):
    """Only the time inside the writer counts, and none of the simulation's."""
    file.unlink(missing_ok=True)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=shapely.box(0, 0, 100, 30))
    stage = simulation.add_exit_stage(shapely.box(99, 0, 100, 30))
    journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
    for person in range(PEOPLE):
        position = (1 + person // 25, 1 + person % 25)
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(journey_id=journey, stage_id=stage, position=position)
        )
    writer = jupedsim.SqliteTrajectoryWriter(output_file=file, every_nth_frame=1)
    total = seconds(lambda: writer.begin_writing(simulation))
    for _ in range(FRAMES):
        simulation.iterate()
        total += seconds(lambda: writer.write_iteration_state(simulation))
    return total + seconds(writer.close)


def our_measuring(file):
    subprocess.check_output([RELEASE / "evac", "measure", file, "--line", LINE.wkt, "--area", AREA.wkt, "--threads", "1"])


def pedpy_measuring(file, load):
    recording, area = load(trajectory_file=file), pedpy.MeasurementArea(AREA)
    pedpy.compute_n_t(traj_data=recording, measurement_line=pedpy.MeasurementLine(LINE))
    pedpy.compute_classic_density(traj_data=recording, measurement_area=area)
    speeds = pedpy.compute_individual_speed(
        traj_data=recording, frame_step=5, speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    )
    pedpy.compute_mean_speed_per_frame(traj_data=recording, individual_speed=speeds, measurement_area=area)


def row(work, ours, peer, theirs):
    print(f"| {work}, {PEOPLE * FRAMES:,} rows | {ours * 1e3:.0f} ms | {peer} {theirs * 1e3:.0f} ms | {theirs / ours:.1f}× |")


subprocess.run("cargo build --quiet --release --workspace --bin evac --bin trajectories".split(), check=True)
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    database, text = folder / "ours.sqlite", folder / "ours.txt"
    theirs = best(lambda: jupedsim_writing(folder / "theirs.sqlite"))
    row("writing SQLite", best(lambda: our_writing(database)), "JuPedSim", theirs)
    our_writing(text)
    for kind, file, load in [
        ("SQLite", database, pedpy.load_trajectory_from_jupedsim_sqlite),
        ("text", text, pedpy.load_trajectory),
    ]:
        theirs = best(lambda: seconds(lambda: pedpy_measuring(file, load)))
        row(f"loading and measuring {kind}", best(lambda: seconds(lambda: our_measuring(file))), "PedPy", theirs)

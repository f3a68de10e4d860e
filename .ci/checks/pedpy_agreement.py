"""Loads the files of `evac run` in PedPy, and compares crossings, density and speed."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import pedpy
import shapely
from shapely.affinity import translate

EVAC = sys.argv[1]
PEOPLE = 120


def surveyed(shape):
    """Moved to survey coordinates, where rounding does the most harm."""
    return translate(shape, 395000, 5268000)


ROOM = surveyed(shapely.box(0, 0, 12, 8))
FLOOR = (ROOM | surveyed(shapely.box(12, 3.4, 16, 4.6))) - surveyed(shapely.Point(9, 4).buffer(0.4, 4))
AREA = surveyed(shapely.box(10, 2, 12, 6))
LINE = surveyed(shapely.LineString([(12, 3), (12, 5)]))
SCENARIO = f"""
floor.wkt = "{FLOOR}"
exits = [{{ name = "out", area = "{surveyed(shapely.box(15, 3, 16, 5))}" }}]
groups = [{{ count = {PEOPLE}, area = "{surveyed(shapely.box(0, 0, 11, 8))}" }}]
lines = [{{ name = "door", line = "{LINE}" }}]
"""


def evac(*arguments):
    return json.loads(subprocess.check_output([EVAC, *arguments, "--json"]))


def compare(scenario, file, load):
    (run,) = evac("run", scenario, "--trajectory", file, "--fps", "25")["runs"]
    recording = load(trajectory_file=file)
    assert recording.data.id.nunique() == PEOPLE
    assert pedpy.is_trajectory_valid(traj_data=recording, walkable_area=pedpy.WalkableArea(FLOOR))
    if file.suffix == ".sqlite":
        stored = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=file)
        assert stored.polygon.hausdorff_distance(FLOOR) < 1e-5

    frames = pedpy.compute_n_t(traj_data=recording, measurement_line=pedpy.MeasurementLine(LINE))[1].frame
    speeds = pedpy.compute_individual_speed(
        traj_data=recording, frame_step=5, speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    ).merge(recording.data)
    density = pedpy.compute_classic_density(traj_data=recording, measurement_area=pedpy.MeasurementArea(AREA))
    theirs = {
        "flow": (len(frames) - 1) / (frames.max() - frames.min()) * recording.frame_rate,
        "density": density.density.mean(),
        "speed": speeds[shapely.within(speeds.point, AREA)].speed.mean(),
    }

    measured = evac("measure", file, "--line", LINE.wkt, "--area", AREA.wkt)
    found, simulated = measured["lines"][0] | measured["areas"][0], run["lines"]["door"]
    assert len(frames) == found["count"] == len(simulated["times"]) == PEOPLE
    assert math.isclose(simulated["flow"], theirs["flow"], rel_tol=0.01)
    for name, value in theirs.items():
        print(f"{file.suffix} {name}: ours {found[name]:.4f}, PedPy {value:.4f}")
        assert math.isclose(found[name], value, rel_tol=0.01)


with tempfile.TemporaryDirectory() as folder:
    scenario = Path(folder) / "room.toml"
    scenario.write_text(SCENARIO)
    compare(scenario, scenario.with_suffix(".sqlite"), pedpy.load_trajectory_from_jupedsim_sqlite)
    compare(scenario, scenario.with_suffix(".txt"), pedpy.load_trajectory)

"""Loads our SQLite and text files in PedPy, and compares crossings, density and speed."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import pedpy
import shapely

EXAMPLES = Path(sys.argv[1])
AREA = shapely.box(395015, 5268000, 395025, 5268004)


def ours(example, *arguments):
    return json.loads(subprocess.check_output([EXAMPLES / example, *arguments]))


def compare(file, load):
    written = ours("walk", file, "120", "700")
    recording = load(trajectory_file=file)
    assert recording.frame_rate == 25 and len(recording.data) == 120 * 700
    floor = pedpy.WalkableArea(shapely.from_wkt(written["floor"]))
    assert pedpy.is_trajectory_valid(traj_data=recording, walkable_area=floor)
    if file.suffix == ".sqlite":
        stored = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=file)
        assert stored.polygon.equals(floor.polygon)

    line = pedpy.MeasurementLine(shapely.from_wkt(written["line"]))
    frames = pedpy.compute_n_t(traj_data=recording, measurement_line=line)[1].frame
    speeds = pedpy.compute_individual_speed(
        traj_data=recording, frame_step=5, speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    ).merge(recording.data)
    density = pedpy.compute_classic_density(traj_data=recording, measurement_area=pedpy.MeasurementArea(AREA))
    theirs = {
        "flow": (len(frames) - 1) / (frames.max() - frames.min()) * recording.frame_rate,
        "density": density.density.mean(),
        "speed": speeds[shapely.within(speeds.point, AREA)].speed.mean(),
    }

    measured = ours("inspect", "measure", file, f"line={written['line']}", f"area={AREA.wkt}")
    found = measured["lines"][0] | measured["areas"][0]
    assert len(frames) == found["count"] == written["crossings"]["count"] == 120
    for name, value in theirs.items():
        print(f"{file.suffix} {name}: ours {found[name]:.4f}, PedPy {value:.4f}")
        assert math.isclose(found[name], value, rel_tol=0.01)


with tempfile.TemporaryDirectory() as folder:
    compare(Path(folder) / "walk.sqlite", pedpy.load_trajectory_from_jupedsim_sqlite)
    compare(Path(folder) / "walk.txt", pedpy.load_trajectory)

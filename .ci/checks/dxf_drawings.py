"""Compares our reading of generated drawings with ezdxf's own flattening of them, and evacuates them."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import ezdxf
import shapely
from ezdxf import disassemble
from ezdxf import path as paths

EVAC = sys.argv[1]
UNITS = {6: 1.0, 4: 0.001, 5: 0.01, 2: 0.3048}
MIRRORED = {"extrusion": (0, 0, -1)}


def evac(*arguments):
    return json.loads(subprocess.check_output([EVAC, *arguments, "--json"]))


def add_furniture(block, unit):
    """One closed shape of each kind, side by side, within 12 by 2 m."""

    def at(*points):
        return [(x * unit, y * unit, *rest) for x, y, *rest in points]

    block.add_lwpolyline(at((0, 0, 0.4), (1, 0, 0), (1, 1, -0.3), (0, 1, 0)), "xyb", close=True)
    block.add_circle(*at((-2.2, 0.5)), 0.5 * unit, dxfattribs=MIRRORED)
    block.add_polyline2d(at((-3.5, 0, 0), (-4.5, 0, 0.5), (-4, 1, 0)), "xyb", close=True, dxfattribs=MIRRORED)
    block.add_ellipse(*at((6, 0.5), (0.6, 0.3)), ratio=0.5)
    block.add_rational_spline(at((8, 0), (9, 0), (9.5, 1), (8, 1.5), (7.5, 1), (8, 0)), [1, 2, 1, 0.5, 1, 1])
    block.add_solid(at((10, 0), (11, 0), (10, 1), (11.5, 1)))


def draw(seed):
    """A hall of loose lines and an arc, with a mirrored, rotated block within a rotated block."""
    chance = random.Random(seed)
    code = list(UNITS)[seed % len(UNITS)]
    unit = 1 / UNITS[code]
    east, north = chance.choice([(0, 0), (395007, 5268028)])
    document = ezdxf.new(chance.choice(["R2000", "R2013", "R2018"]), units=code)
    space = document.modelspace()

    def at(x, y):
        return ((east + x) * unit, (north + y) * unit)

    walls = [(at(40, -40), at(-40, -40)), (at(-40, 40), at(-40, -40)), (at(-40, 40), at(40, 40))]
    chance.shuffle(walls)
    for wall in walls:
        space.add_line(*wall, dxfattribs={"layer": "WalkableArea"})
    space.add_arc(at(40, 0), 40 * unit, -90, 90, dxfattribs={"layer": "WalkableArea"})
    hall = shapely.box(east - 40, north - 40, east + 40, north + 40)
    hall |= shapely.Point(east + 40, north).buffer(40, quad_segs=512)

    add_furniture(document.blocks.new("row", base_point=(unit, 2 * unit)), unit)
    placing = {"rotation": chance.uniform(0, 360), "xscale": chance.choice([-1.2, 1.2]), "yscale": 1.2}
    document.blocks.new("suite").add_blockref("row", (3 * unit, unit), dxfattribs=placing)
    x, y = at(2, -3)
    outer = {"layer": "jps-obstacles", "rotation": chance.uniform(0, 360)}
    suite = space.add_blockref("suite", *chance.choice([((x, y), outer), ((-x, y), outer | MIRRORED)]))
    outlines = [paths.make_path(part).flattening(0.0002 * unit) for part in disassemble.recursive_decompose([suite])]
    obstacles = [shapely.Polygon([(point.x / unit, point.y / unit) for point in outline]) for outline in outlines]

    for layer, left in [("EXITS", -39), ("jps-distributions", 50)]:
        corners = [at(left, 0), at(left + 4, 0), at(left + 4, 4), at(left, 4)]
        space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})
    space.add_mtext("number = 12\nradius=0.25", {"layer": "jps-parameters", "insert": at(51, 2)})
    space.add_linear_dim(at(0, 45), at(-40, 40), at(40, 40), dxfattribs={"layer": "jps-obstacles"}).render()
    document.paperspace().add_circle(at(60, 0), unit, dxfattribs={"layer": "jps-obstacles"})
    return document, hall - shapely.union_all(obstacles)


with tempfile.TemporaryDirectory() as folder:
    file, worst = Path(folder) / "plan.dxf", 0.0
    scenario = Path(folder) / "plan.toml"
    scenario.write_text('floor.file = "plan.dxf"')
    for seed in range(24):
        document, expected = draw(seed)
        document.saveas(file)
        check = evac("check", scenario)
        plan, floor = check["contents"], shapely.from_wkt(check["contents"]["walkable"])
        distance = floor.boundary.hausdorff_distance(expected.boundary)
        worst = max(worst, distance)
        assert floor.is_valid and len(floor.interiors) == 6, seed
        assert distance < 0.003, (seed, distance)
        assert len(plan["exits"]) == 1 and not plan["thin_walls"], seed
        assert [(group["count"], group["radius"]) for group in plan["groups"]] == [(12, 0.25)], seed
        notes = [finding["message"] for finding in check["findings"] if finding["severity"] == "note"]
        assert len(notes) == 1 and "DIMENSION" in notes[0], (seed, notes)
        assert evac("run", scenario)["runs"][0]["exits"] == {"exit-1": 12}, seed
    print(f"24 drawings agree with ezdxf to {worst * 1000:.1f} mm, and empty")

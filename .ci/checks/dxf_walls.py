"""Compares our reading of hatches, wide lines and clipped blocks with ezdxf's own rendering of them."""

import functools
import json
import operator
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import ezdxf
import shapely
import shapely.affinity
from ezdxf import path as paths
from ezdxf.document import Drawing
from ezdxf.layouts import BlockLayout
from ezdxf.math import Matrix44, Vec2, Vec3
from ezdxf.render.trace import TraceBuilder
from ezdxf.xclip import XClip

HALL = shapely.box(-40, -40, 40, 40)


def polygon(points: Iterable[Vec2 | Vec3]) -> shapely.Geometry:
    return shapely.make_valid(shapely.Polygon([(point.x, point.y) for point in points]))


def add_hatch(block: BlockLayout, chance: random.Random) -> shapely.Geometry:
    """Edges of each kind, either way round, with an island."""
    hatch = block.add_hatch(dxfattribs={"extrusion": (0, 0, chance.choice([-1, 1]))})
    hatch.set_pattern_fill("ANSI31")
    arc, ellipse, spline = (hatch.paths.add_edge_path() for _ in range(3))
    arc.add_arc((0, 8), 3, 20, 250, ccw=chance.random() < 0.5)
    ellipse.add_ellipse((8, 8), (2, 1), 0.5, 40, 290, ccw=chance.random() < 0.5)
    for path in (arc, ellipse):
        path.add_line(path.edges[0].real_end_point, path.edges[0].real_start_point)
    spline.add_spline(control_points=[(-9, 6), (-5, 6), (-5, 10), (-9, 9)], knot_values=[0] * 4 + [1] * 4)
    spline.add_line((-9, 9), (-9, 6))
    hatch.paths.add_polyline_path([(-2, 8.5, 0.5), (-1, 8.5, 0), (-1, 9.5, 0)], flags=0)
    return functools.reduce(operator.xor, (polygon(path.flattening(0.0002)) for path in paths.from_hatch(hatch)))


def add_lines(block: BlockLayout, chance: random.Random) -> shapely.Geometry:
    """A multiline, and polylines of a constant and of a changing width."""
    mline = block.add_mline([(-9, -9), (-2, -8), (-3, -5), (-8, -6)], close=chance.random() < 0.5)
    mline.set_scale_factor(0.3)
    mline.set_justification(chance.randrange(3))
    lines = [line for line in mline.virtual_entities() if line.dxftype() == "LINE"]
    pairs = zip(lines[::2], lines[1::2])
    wall = shapely.union_all([polygon([a.dxf.start, a.dxf.end, b.dxf.end, b.dxf.start]) for a, b in pairs])
    bent = block.add_lwpolyline([(1, -9), (6, -8), (5, -5), (9, -4)], dxfattribs={"const_width": 0.4})
    curved = block.add_polyline2d([(-6, 0, 0.2, 0.6, 0.4), (4, 1, 0, 0, 0)], "xyseb")
    faces = [face for line in (bent, curved) for face in TraceBuilder.from_polyline(line, 512).faces()]
    return shapely.union_all([wall, *map(polygon, faces)])


def placed(shape: shapely.Geometry, matrix: Matrix44) -> shapely.Geometry:
    return shapely.affinity.affine_transform(
        shape, [matrix[0, 0], matrix[1, 0], matrix[0, 1], matrix[1, 1], matrix[3, 0], matrix[3, 1]]
    )


def draw(seed: int) -> tuple[Drawing, shapely.Geometry]:
    chance = random.Random(seed)
    document = ezdxf.new(chance.choice(["R2000", "R2018"]), units=6)
    space, block = document.modelspace(), document.blocks.new("walls", base_point=(1, 2))
    space.add_lwpolyline(HALL.exterior.coords, close=True, dxfattribs={"layer": "walkablearea"})
    space.add_circle((38, 38), 1, dxfattribs={"layer": "exits"})
    walls = add_hatch(block, chance) | add_lines(block, chance)
    placing = {"layer": "obstacles", "rotation": chance.uniform(0, 360), "xscale": chance.choice([-1.2, 1])}
    insert = space.add_blockref("walls", (3, -2), dxfattribs=placing)
    if seed % 2:
        window = [(-12, -12), (12, -12), (7, 12), (-12, 9)]
        XClip(insert).set_block_clipping_path(window)
        walls &= shapely.Polygon(window)
    return document, placed(walls, insert.matrix44())


def main(evac: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder) / "plan.toml"
        scenario.write_text('floor.file = "plan.dxf"\ngroups = [{ positions = [[35, 35]] }]')
        for seed in range(16):
            document, expected = draw(seed)
            document.saveas(Path(folder) / "plan.dxf")
            check = json.loads(subprocess.check_output([evac, "check", scenario, "--json"]))
            walls = HALL - shapely.from_wkt(check["contents"]["walkable"])
            # A wall that closes on itself is solid inside.
            ring = [part for part in expected.geoms if part.interiors and part.area < 8]
            expected = shapely.union_all([expected, *(shapely.Polygon(part.exterior) for part in ring)])
            assert (walls ^ expected).buffer(-0.003).is_empty, (seed, (walls ^ expected).area)
    print("16 drawings of walls agree with ezdxf")


main(sys.argv[1])

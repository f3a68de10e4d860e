"""One clinic, drawn in the ways that architects draw, must give the same rooms and exits."""

import json
import math
import subprocess
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import ezdxf
from ezdxf.math import Matrix44
from shapely import LineString, Polygon, box, get_parts, union_all

EVAC = Path(sys.argv[1]).resolve()
OUT = Path("out/architect")
Point = tuple[float, float]

OUTER = [(0, 0), (24, 0), (24, 8), (16, 8), (16, 14), (0, 14), (0, 0)]
INNER = [
    [(0, 6), (16, 6), (16, 0)], [(0, 8), (16, 8)], [(5, 0), (5, 6)], [(10, 0), (10, 6)], [(8, 8), (8, 14)],
]  # fmt: skip
# From hinge to latch, opening to the left. The first three lead outside, two of them as a pair.
DOORS = [
    ((0, 6.5), (0, 7.5)), ((19, 8), (19.9, 8)), ((20.8, 8), (19.9, 8)),
    ((2, 6), (1, 6)), ((9.9, 6), (9, 6)), ((13, 6), (12.1, 6)), ((3, 8), (3.9, 8)), ((11, 8), (12.2, 8)),
    ((16, 6.3), (16, 7.7)),
]  # fmt: skip
WINDOWS = [((1, 0), (2.2, 0)), ((6, 0), (9, 0)), ((24, 1), (24, 7)), ((2, 14), (3, 14)), ((16, 10), (16, 12))]
ROOMS = {
    "Surgery": box(0, 0, 5, 6), "Büro": box(5, 0, 10, 6), "药房": box(10, 0, 16, 6),
    "Ward 1": box(0, 8, 8, 14), "Ward 2": box(8, 8, 16, 14), "Waiting": box(16, 0, 24, 8),
}  # fmt: skip


@dataclass
class Style:
    name: str
    walls: str
    layers: tuple[str, str, str, str] = ("A-WALL", "A-GLAZ", "A-DOOR", "A-AREA-IDEN")
    degrees: float = 0
    origin: Point = (0, 0)
    outer: float = 0.36
    per_metre: int = 1000


def draw(style: Style) -> Path:
    document = ezdxf.new(units={1000: 4, 100: 5, 1: 6}[style.per_metre])
    space = document.modelspace()
    wall, window, door, text = ({"layer": layer} for layer in style.layers)
    gaps = union_all([LineString(gap).buffer(0.45, cap_style="flat") for gap in DOORS + WINDOWS][:3] + [
        LineString(gap).buffer(0.07, cap_style="flat") for gap in DOORS[3:]
    ] + [LineString(gap).buffer(0.45, cap_style="flat") for gap in WINDOWS])  # fmt: skip
    mass = union_all(
        [LineString(OUTER).buffer(style.outer / 2, join_style="mitre"), Polygon(box(19.8, 3.8, 20.2, 4.2))]
        + [LineString(line).buffer(0.06, cap_style="flat", join_style="mitre") for line in INNER]
    ).difference(gaps)
    if style.walls == "single":
        for line in get_parts(union_all([LineString(line) for line in [OUTER, *INNER]]).difference(gaps)):
            space.add_lwpolyline(line.coords, dxfattribs=wall)
    for part in get_parts(mass) if style.walls != "single" else []:
        rings = [list(ring.coords) for ring in [part.exterior, *part.interiors]]
        if style.walls == "hatch":
            hatch = space.add_hatch(dxfattribs=wall)
            hatch.set_pattern_fill("ANSI31", scale=0.05)
            for ring in rings:
                hatch.paths.add_polyline_path(ring)
        else:
            for start, end in (edge for ring in rings for edge in pairwise(ring)):
                space.add_line(start, end, dxfattribs=wall)
    for ends in WINDOWS:
        for offset in (-0.03, 0.03):
            space.add_lwpolyline(LineString(ends).offset_curve(offset).coords, dxfattribs=window)
    swing = document.blocks.new("swing")
    swing.add_line((0, 0), (0, 1))
    swing.add_arc((0, 0), 1, 0, 90)
    for hinge, latch in DOORS:
        width, turn = math.dist(hinge, latch), math.degrees(math.atan2(latch[1] - hinge[1], latch[0] - hinge[0]))
        space.add_blockref("swing", hinge, dxfattribs=door | {"rotation": turn, "xscale": width, "yscale": width})
    document.blocks.new("stamp").add_attdef("NAME")
    for name, room in ROOMS.items():
        place = (room.centroid.x - 1, room.centroid.y)
        if style.walls == "hatch":
            space.add_blockref("stamp", place, dxfattribs=text).add_attrib("NAME", name, place, dxfattribs=text)
            space.add_text("", dxfattribs=text)
        else:
            space.add_text(f"{room.area:.1f} m2", dxfattribs=text).set_placement((place[0], place[1] - 0.5))
            space.add_mtext(rf"{{\fArial|b1;{name}}}", dxfattribs=text).set_location(place)
    space.add_line((-3, 7), (27, 7), dxfattribs={"layer": "S-GRID"})
    placed = Matrix44.z_rotate(math.radians(style.degrees)) @ Matrix44.translate(*style.origin, 0)
    for entity in space:
        entity.transform(placed @ Matrix44.scale(style.per_metre))
    document.saveas(OUT / f"{style.name}.dxf")
    return OUT / f"{style.name}.dxf"


def evac(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([EVAC, *arguments], capture_output=True, text=True, check=False)


def check(style: Style, *options: str) -> None:
    scenario = OUT / f"{style.name}.toml"
    made = evac("init", "--plan", draw(style), "-o", scenario, "--force", *options)
    checked = evac("check", scenario, "--json", "--svg", scenario.with_suffix(".svg"))
    assert checked.returncode == 0, (style.name, made.stderr, checked.stderr)
    contents = json.loads(checked.stdout)["contents"]
    rooms = {room["name"]: room["area"] for room in contents["rooms"]}
    assert rooms.keys() == {*ROOMS, "corridor"}, (style.name, rooms)
    for name, room in ROOMS.items():
        assert room.buffer(-style.outer / 2).area - 0.2 < rooms[name] < room.area, (style.name, name, rooms[name])
    assert (len(contents["exits"]), len(contents["doors"])) == (2, 6), (style.name, contents["exits"], contents["doors"])
    assert "1.00 m wide" in made.stderr and "1.80 m wide" in made.stderr, made.stderr
    run = json.loads(evac("run", scenario, "--set", "groups.0.density=0.2", "--json").stdout)["runs"][0]
    assert run["evacuated"] == run["people"] > 40 and min(run["exits"].values()) > 0, (style.name, run["exits"])
    print(f"{style.name}: 7 rooms, 6 doors, 2 exits; {run['people']} people out in {run['evacuation_time']:.0f} s")


OUT.mkdir(parents=True, exist_ok=True)
check(Style("hatched", "hatch"))
check(Style("lines", "lines", ("Außenwand", "Fenster", "Türen", "Raumstempel"), per_metre=100))
check(Style("surveyed", "lines", degrees=27, origin=(395007, 5268028), per_metre=1))
check(Style("thick", "hatch", degrees=-50, outer=0.7))
check(Style("single", "single", degrees=10))
check(Style("one-layer", "lines", ("Walls", "Walls", "Walls", "Text")))

# Windows on a layer of unknown meaning must never become exits.
unknown = Style("unknown", "lines", ("A-WALL", "L-07", "A-DOOR", "A-ANNO"))
said = evac("init", "--plan", draw(unknown)).stderr
assert "layer `L-07`: it has no role, but is drawn across a gap" in said, said
check(unknown, "--layer", "L-07=windows")

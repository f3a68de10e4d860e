"""Prints the tables of docs/validation.md for the scenarios named on the command line.

Each has one group from a `recording`, with `units` and `fps`, and one counting line. "Fitted" are the
built-in laws. For "held out", each half of the scenarios is judged by laws trained on the other half.
JuPedSim runs its collision-free speed model, not fitted, and has no randomness.
Run it from the root, after `source .ci/tools.sh`.
"""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import jupedsim
import numpy as np
import shapely

EVAC = os.environ.get("EVAC", "target/release/evac")
FOLDS = 2
# JuPedSim's people, in m and m/s: small enough for the narrowest exit, and as quick as the recorded ones.
RADIUS, SPEED = 0.15, 1.45
# Somebody who is due where there is no room tries these places around it, in m.
NUDGES = [(0.0, 0.0)] + [(far * np.cos(turn), far * np.sin(turn)) for far in (0.15, 0.3) for turn in np.arange(8) * np.pi / 4]

Row = dict[str, Any]


def validate(scenarios: list[Path], *options: object) -> list[Row]:
    done = subprocess.run([EVAC, "validate", *scenarios, *map(str, options), "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)["scenarios"]


def held_out(scenarios: list[Path], model: Path) -> list[Row]:
    rows = {}
    for fold in range(FOLDS):
        unseen = scenarios[fold::FOLDS]
        seen = [scenario for scenario in scenarios if scenario not in unseen]
        subprocess.run([EVAC, "train", *seen, "--from-recordings", "-o", model], capture_output=True, check=True)
        rows |= zip(unseen, validate(unseen, "--model", model), strict=True)
    return [rows[scenario] for scenario in scenarios]


def tracks(scenario: Path, recording: Row) -> list[np.ndarray]:
    """Each person's rows of time, x and y, the earliest person first."""
    table = np.loadtxt(scenario.parent / recording["file"], usecols=range(4))
    table[:, 1] = (table[:, 1] - table[:, 1].min()) / recording["fps"]
    table[:, 2:] /= {"m": 1, "cm": 100}[recording["units"]]
    people = [table[table[:, 0] == person, 1:] for person in np.unique(table[:, 0])]
    return sorted(people, key=lambda track: track[0, 0])


def enter(simulation: jupedsim.Simulation, place: np.ndarray, journey: int, stage: int) -> int | None:
    for nudge in NUDGES:
        person = jupedsim.CollisionFreeSpeedModelAgentParameters(position=tuple(place + nudge), radius=RADIUS, desired_speed=SPEED, journey_id=journey, stage_id=stage)
        try:
            return simulation.add_agent(person)
        except RuntimeError:
            continue
    return None


def peer(scenario: Path, recorded: Row) -> Row:
    """Whoever has not crossed after six times the recording's length counts as crossing then."""
    keys = tomllib.loads(scenario.read_text())
    gate, due = shapely.from_wkt(keys["lines"][0]["line"]), tracks(scenario, keys["groups"][0]["recording"])
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=shapely.from_wkt(keys["floor"]["wkt"]))
    exits = [shapely.from_wkt(exit["area"]) for exit in keys["exits"]]
    stages = [simulation.add_exit_stage(area) for area in exits]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    end, walking, times = 6 * max(track[-1, 0] for track in due) + 60, {}, []
    while (due or walking) and (now := simulation.elapsed_time()) < end:
        late = []
        for track in due:
            if track[0, 0] <= now:
                exit = int(np.argmin(shapely.distance(exits, shapely.Point(track[-1, 1:]))))
                if (person := enter(simulation, track[0, 1:], journeys[exit], stages[exit])) is not None:
                    walking[person] = (track[0, 0], simulation.agent(person).position)
                    continue
            late.append(track)
        due = late
        simulation.iterate(10)
        places = {agent.id: agent.position for agent in simulation.agents()}
        for person, (start, before) in list(walking.items()):
            walking[person] = (start, places.get(person))
            if person not in places or shapely.LineString([before, places[person]]).intersects(gate):
                times.append((walking.pop(person)[0], now + 0.05))
    times += [(start, end) for start, _ in walking.values()] + [(track[0, 0], end) for track in due]
    starts, crossings = np.array(times).T
    flow = 0.8 * len(times) / max(np.ptp(np.quantile(crossings, [0.1, 0.9])), 0.1)
    return {"flow_error": flow / recorded["flow"] - 1, "passage_error": np.mean(crossings - starts) / recorded["passage"] - 1}


def line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def summary(name: str, rows: list[Row]) -> None:
    flow, passage = (np.abs([row[key] for row in rows]) for key in ("flow_error", "passage_error"))
    ahead = ""
    if "prediction" in rows[0]:
        law, kept = (np.mean([row["prediction"][key] for row in rows]) for key in ("law", "keep_velocity"))
        ahead = f"{law:.3f} m ({1 - law / kept:.0%} below {kept:.3f} m)"
    line(name, f"{flow.mean():.1%}", f"{flow.max():.1%}", f"{passage.mean():.1%}", f"{passage.max():.1%}", ahead)


scenarios = sorted(map(Path, sys.argv[1:]))
with tempfile.TemporaryDirectory() as folder:
    laws = {
        "rules, held out": held_out(scenarios, Path(folder, "rules.json")),
        "formula, held out": held_out(scenarios, Path(folder, "formula.toml")),
        "rules, fitted": validate(scenarios, "--model", "measured-rules"),
        "formula, fitted": validate(scenarios, "--set", "model.preset=measured"),
        "`design`": validate(scenarios, "--set", "model.preset=design"),
    }
recorded = [row["recorded"] for row in laws["`design`"]]
laws["JuPedSim"] = [peer(scenario, crowd) for scenario, crowd in zip(scenarios, recorded, strict=True)]

line("law", "flow, mean error", "worst", "passage, mean error", "worst", "after 2 s")
line(*["---"] * 6)
for name, rows in laws.items():
    summary(name, rows)
print()
line("run", "recorded", *laws)
line(*["---"] * (len(laws) + 2))
for index, (scenario, crowd) in enumerate(zip(scenarios, recorded, strict=True)):
    errors = [f"{100 * rows[index]['flow_error']:+.0f}, {100 * rows[index]['passage_error']:+.0f}" for rows in laws.values()]
    line(scenario.stem, f"{crowd['flow']:.2f} /s, {crowd['passage']:.1f} s", *errors)

"""Every command on a small and a large input: the whole process on one thread, by the clock."""

from pathlib import Path

from engine import EVAC, FOLDER, hall, row, timed, tower

OFFICE, DRAWING = Path("examples/scenarios/office.toml"), Path("examples/scenarios/office.dxf")
ROOM = Path("examples/scenarios/phenomena/arching.toml")
CORRIDOR, RECORDED = Path("examples/calibration/narrowing.toml"), Path("examples/recordings/narrowing.toml")


def command(work: str, *arguments: object, repeats: int = 3) -> None:
    seconds, memory = timed([EVAC, *arguments, "--threads", 1], repeats)
    row(f"`evac {arguments[0]}`, {work}", f"{seconds:.2f} s, {memory / 1e6:.0f} MB")


small, large, rules, page = (FOLDER / name for name in ("small.sqlite", "large.sqlite", "rules.json", "page.html"))
shards, skyscraper = [FOLDER / f"shard-{number}.json" for number in (1, 2)], tower(50, 200)
command("the office's drawing", "init", "--plan", DRAWING)
command("the office", "check", OFFICE)
command("50 storeys", "check", skyscraper)
command("the office with a trajectory", "run", OFFICE, "--trajectory", small)
command("10,000 people for 20 s with a trajectory", "run", hall(100, 20), "--trajectory", large)
command("50 runs of the office with a report", "run", OFFICE, "--runs", 50, "--report", page, repeats=1)
command("10 storeys with a report", "run", tower(10, 200), "--report", page, repeats=1)
for number, shard in enumerate(shards, 1):
    timed([EVAC, "run", OFFICE, "--runs", 50, "--shard", f"{number}/2", "-o", shard], 1)
command("50 runs of the office", "merge", *shards)
command("3 values of 10 runs", "sweep", OFFICE, "--vary", "groups.0.count=40,80,160", "--runs", 10, repeats=1)
command("the office", "measure", small, "--line", "LINESTRING (10 8, 10 10)")
command("10,000 people", "measure", large, "--line", "LINESTRING (50 0, 50 100)")
command("from the equations of a room", "train", ROOM, "-o", rules)
command("14 rules", "rules", rules)
command("10 runs of that room", "compare", ROOM, rules, repeats=1)
timed([EVAC, "run", CORRIDOR, "--model", "measured-rules", "--trajectory", FOLDER / "corridor.txt"], 1)
recorded = [RECORDED, "--set", f"groups.0.recording.file={FOLDER / 'corridor.txt'}"]
command("10 runs of 148 people", "validate", *recorded, "--model", "measured-rules", repeats=1)
command("from that one recording", "train", *recorded, "--from-recordings", "-o", rules, repeats=1)
command("one round for `design`", "calibrate", "examples/calibration/design.toml", "--generations", 1, "-o", FOLDER / "design.toml", repeats=1)
command("all cases on 10 seeds", "verify", repeats=1)
command("with its report", "demo", "--out", FOLDER / "demo", repeats=1)

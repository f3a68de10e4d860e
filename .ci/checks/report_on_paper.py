"""Prints reports on A4, and looks for every text of the page in the PDF. Files go to out/report/."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

EVAC = Path(sys.argv[1]).resolve()
OUT = Path("out/report").resolve()
LONG = "Notausgang_Nordost_hinter_der_Anlieferung_zwischen_Kantine_und_Technikzentrale_Bauteil_C"
CHINESE = "东侧安全出口关闭时全体人员经由北侧走廊和中央楼梯间疏散到室外集合地点的情形以及后续处理"
RUSSIAN = "Западный выход закрыт на время ремонта, люди идут через столовую и главный вестибюль"
# Every text that a reader can see or unfold on screen, but for the player and its controls.
TEXTS = """() => [...document.querySelectorAll("h1, h2, h3, p, th, td, pre, li, figcaption, svg text")]
    .filter((element) => !element.closest(".screen, .controls, noscript, .single h3"))
    .flatMap((element) => element.textContent.split("\\n"))"""
OVERHANGING = """() => [...document.querySelectorAll("main *:not(svg *)")]
    .filter((element) => element.getBoundingClientRect().right > document.body.clientWidth + 1
        || (element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1))
    .map((element) => element.outerHTML.slice(0, 80))"""


def hall() -> Path:
    """Twelve exits, one with a very long name, a zone, a line and a door."""
    names = [LONG, "出口", *(f"gate {number}" for number in range(1, 11))]
    exits = [f'{{ name = "{name}", line = "LINESTRING ({3 * i + 1} 0, {3 * i + 1.8} 0)" }}' for i, name in enumerate(names)]
    filler = "".join(f"# line {number} of a scenario that is longer than its box\n" for number in range(40))
    (OUT / "hall.toml").write_text(
        f"""{filler}exits = [{", ".join(exits)}]
floor.wkt = "POLYGON ((0 0, 36 0, 36 16, 0 16, 0 0))"
floor.obstacles = ["LINESTRING (0 8, 17 8)", "LINESTRING (18 8, 36 8)"]
doors = [{{ name = "Дверь зала", line = "LINESTRING (17 8, 18 8)" }}]
lines = [{{ name = "middle", line = "LINESTRING (9 0, 9 8)" }}]
zones = [{{ name = "ramp", area = "POLYGON ((28 2, 36 2, 36 6, 28 6, 28 2))", speed_factor = 0.7 }}]
groups = [{{ count = 90 }}]
""",
        encoding="utf-8",
    )
    return OUT / "hall.toml"


def squeezed(text: str) -> str:
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text)).casefold()


def print_and_search(browser: Browser, name: str, status: int, *arguments: str | Path) -> None:
    report, pdf = OUT / f"{name}.html", OUT / f"{name}.pdf"
    run = subprocess.run([EVAC, "run", *arguments, "--report", report], capture_output=True, check=False)
    assert run.returncode == status, run.stderr
    # As wide as A4 within its margins.
    page = browser.new_page(viewport={"width": 688, "height": 1000})
    page.goto(report.as_uri())
    texts = Counter(filter(None, map(squeezed, page.evaluate(TEXTS))))
    page.emulate_media(media="print")
    assert not page.evaluate(OVERHANGING), page.evaluate(OVERHANGING)
    page.pdf(path=pdf, format="A4")
    printed = squeezed(subprocess.check_output(["pdftotext", "-raw", pdf, "-"], encoding="utf-8"))
    missing = [text for text, count in texts.items() if printed.count(text) < count]
    assert not missing and any("evacrun" in text for text in texts), missing
    assert "whenthemostpeoplequeue" in printed and "speed(m/s)" in printed
    print(f"{name}: all {texts.total()} texts of the page are in the PDF")


def open_in_firefox(report: Path) -> None:
    """The player has run if the colour of an exit is in the picture of the replay."""
    shot = OUT / "firefox.png"
    shot.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        # Firefox takes its picture once the page has loaded, so a slow image keeps it waiting.
        slow = Path(folder) / "slow.png"
        os.mkfifo(slow)
        frame = Path(folder) / "frame.html"
        frame.write_text(f'<iframe src="{report.as_uri()}" width=1200 height=1500></iframe><img src="slow.png">')
        firefox = shutil.which("firefox-esr") or "firefox"
        command = [firefox, "--headless", "--profile", folder, "--window-size=1240,1540", "--screenshot", shot, frame.as_uri()]
        with subprocess.Popen(["sh", "-c", 'exec 3>"$0"; sleep 4', slow]) as writer:
            subprocess.run(command, check=True, capture_output=True, timeout=180)
            writer.kill()
    picture = Image.open(shot).convert("RGB")
    colours = {colour: count for count, colour in picture.getcolors(1 << 24)}
    assert colours.get((0xCC, 0xEC, 0xE3), 0) > 100, "Firefox drew no exit in the replay"
    print("Firefox draws the replay")


OUT.mkdir(parents=True, exist_ok=True)
with sync_playwright() as playwright:
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    print_and_search(chromium, "single", 0, "examples/scenarios/office.toml")
    print_and_search(chromium, "floors", 0, "examples/scenarios/tower.toml", "--variant", "zones.0.blocked_at=30")
    print_and_search(
        chromium, "four", 3, hall(), "--runs", "3",
        "--variant", f"name={json.dumps(CHINESE)}; exits.1.closed=true",
        "--variant", f"name={json.dumps(RUSSIAN)}; exits.0.closed=true; exits.6.closed=true",
        "--variant", f"name={LONG}; run.max_time=20",
    )  # fmt: skip
open_in_firefox(OUT / "four.html")

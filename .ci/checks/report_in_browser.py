"""Uses a report in Chromium as a reader would. Screenshots and the GIF go to out/report/."""

import base64
import io
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import Page, sync_playwright

EVAC = Path(sys.argv[1]).resolve()
OUT = Path("out/report").resolve()
NAME = "</script><script>alert('x')</script> & \"=1+1\""
SCREENS = {"laptop": {"width": 1280, "height": 800}, "phone": {"width": 375, "height": 740}}


def evac(*arguments, **options):
    return json.loads(subprocess.check_output([EVAC, *arguments, "--json"], **options))


def replay(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def scrub(page, time):
    page.locator("#time").evaluate("(slider, time) => { slider.value = time; slider.oninput() }", time)


def use_player(page):
    pictures = [replay(page)]
    page.click("#play")
    page.wait_for_function("() => document.getElementById('time').value > 10")
    page.click("#play")
    pictures.append(replay(page))
    assert replay(page) == pictures[-1], "the replay goes on when paused"
    for act in [
        lambda: scrub(page, 35),
        lambda: page.select_option("#colour", "pressure"),
        lambda: page.get_by_label("Zoom in").first.click(),
    ]:
        act()
        pictures.append(replay(page))
    assert len(set(pictures)) == len(pictures), "a control changes nothing"
    page.get_by_text("Fit", exact=True).first.click()
    page.select_option("#colour", "speed")
    assert replay(page) == pictures[2]


def use_linked_panes(page: Page) -> None:
    def pictures() -> list[str]:
        replay(page)
        return page.evaluate("[...document.querySelectorAll('canvas')].map(canvas => canvas.toDataURL())")

    def changes_every_pane(act: Callable[[], None]) -> bool:
        before = pictures()
        act()
        return all(one != other for one, other in zip(before, pictures(), strict=True))

    fitted, first, last = pictures(), page.locator("canvas").first, page.locator("canvas").last
    assert changes_every_pane(page.get_by_label("Zoom in").last.click)
    assert changes_every_pane(lambda: first.press("+"))
    zoomed, scrolled = pictures(), page.evaluate("scrollY")
    for key in ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"]:
        assert changes_every_pane(partial(page.keyboard.press, key)), key
    assert pictures() == zoomed and page.evaluate("scrollY") == scrolled
    assert changes_every_pane(lambda: last.drag_to(last, target_position={"x": 40, "y": 90}))
    last.press("0")
    assert pictures() == fitted

    ending = page.locator(".ending").first
    assert not ending.is_visible()
    scrub(page, 1e6)
    replay(page)
    assert ending.is_visible() and "with everyone out" in ending.inner_text()


def export_gif(page):
    page.evaluate("""() => {
        const canvas = CanvasRenderingContext2D.prototype, read = canvas.getImageData;
        canvas.getImageData = function (...area) { window.exported = this.canvas; return read.apply(this, area); };
    }""")
    with page.expect_download(timeout=120_000) as download:
        page.click("#gif")
    download.value.save_as(OUT / "replay.gif")
    gif, frames = Image.open(OUT / "replay.gif"), []
    for index in range(gif.n_frames):
        gif.seek(index)
        # Without the clock, so that only people can make a difference.
        frames.append(gif.convert("RGB").crop((0, 30, gif.width // 2, gif.height)))
    assert len(frames) > 50 and ImageChops.difference(frames[0], frames[len(frames) // 2]).getbbox()
    drawn = base64.b64decode(page.evaluate("window.exported.toDataURL()").split(",")[1])
    error = ImageChops.difference(Image.open(io.BytesIO(drawn)).convert("RGB"), gif.convert("RGB"))
    assert max(ImageStat.Stat(error).mean) < 1, "the last frame is not what was drawn"


def repeat_from_downloads(page, expected):
    inputs = page.locator("#inputs .columns > div").last
    with tempfile.TemporaryDirectory() as folder:
        for link in inputs.locator("a").all():
            with page.expect_download() as download:
                link.click()
            download.value.save_as(Path(folder) / download.value.suggested_filename)
        command = shlex.split(inputs.locator(".command").inner_text().replace("\\\n", ""))
        assert evac(*command[1:], cwd=folder) == expected


OUT.mkdir(parents=True, exist_ok=True)
result = evac(
    "run", "examples/scenarios/office.toml", "--runs", "4", "--report", OUT / "office.html",
    "--set", f"lines.0.name={json.dumps(NAME)}",
    "--variant", f"name={json.dumps(NAME)}; exits.exit-2.closed=true",
)
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for screen, viewport in SCREENS.items():
        page, complaints = browser.new_page(viewport=viewport, offline=True), []
        for event in ["console", "pageerror", "dialog", "requestfailed"]:
            page.on(event, lambda complaint, seen=complaints: seen.append(complaint))
        page.goto((OUT / "office.html").as_uri())
        assert page.locator(".card h3").last.inner_text() == NAME and page.locator("script").count() == 2
        for headline, scenario in zip(page.locator(".headline").all(), result["scenarios"], strict=True):
            assert headline.inner_text().split()[0] == f"{scenario['evacuation_time']['mean']:.1f}"
        use_player(page)
        use_linked_panes(page)
        if screen == "laptop":
            export_gif(page)
            repeat_from_downloads(page, result["scenarios"][-1])
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], "the page is too wide"
        page.screenshot(path=OUT / f"{screen}.png", full_page=True)
        assert not complaints, complaints
print("the report works at laptop and phone width")

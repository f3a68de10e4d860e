// The controls, which move all panes together.
const GIF_PANE_WIDTH = 560, GIF_MOST_FRAMES = 200, GIF_CENTISECONDS = 8;

const byId = (id) => document.getElementById(id);
const { replays, sceneries, scenes, ramp, topSpeed, topPressure } = JSON.parse(byId("player-data").textContent);
const colourings = {
  speed: { ramp, share: (speed) => 1 - speed / topSpeed, pale: `${topSpeed} m/s`, dark: "standing" },
  pressure: { ramp, share: (_, pressure) => pressure / topPressure, pale: "0", dark: `${topPressure} N/m` },
};
let panes = [], duration = 0, time = 0, isPlaying = false, lastTick = null, isRequested = false;

const tracks = await Promise.all(replays.map(Tracks.unpack));
const view = new View(requestFrame);
const allPanes = [...document.querySelectorAll(".pane")].map((element, index) => new Pane(element, tracks[index], sceneries[index], view));

function showScene({ views }) {
  view.reset(views[0].size);
  panes = views.map(({ pane }) => allPanes[pane]);
  for (const pane of allPanes) pane.element.hidden = !panes.includes(pane);
  panes.forEach((pane, index) => pane.lookAt(views[index].centre));
  duration = Math.max(...panes.map(({ tracks }) => tracks.replay.duration)) + 0.01;
  time = Math.min(time, duration);
  byId("time").max = duration;
  requestFrame();
}

function requestFrame() {
  if (!isRequested) requestAnimationFrame(drawFrame);
  isRequested = true;
}

function drawFrame(now) {
  isRequested = false;
  if (isPlaying) {
    // A tab that was hidden goes on where it was.
    time = Math.min(duration, time + Math.min(0.25, (now - (lastTick ?? now)) / 1000) * byId("rate").value);
    lastTick = now;
    if (time < duration) requestFrame();
    else setPlaying(false);
  }
  const colouring = colourings[byId("colour").value];
  for (const pane of panes) pane.show(time, colouring);
  byId("time").value = time;
  byId("clock").textContent = `${time.toFixed(1)} s`;
  byId("pale").textContent = colouring.pale;
  byId("dark").textContent = colouring.dark;
}

function setPlaying(wanted) {
  if (wanted && time >= duration - 0.01) time = 0;
  [isPlaying, lastTick] = [wanted, null];
  byId("play").textContent = wanted ? "Pause" : "Play";
  requestFrame();
}

// The shades of the people and of the floor, each also blended with white for smooth edges.
function gifColours() {
  const channels = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
  const tints = (hex, count) => Array.from({ length: count }, (_, step) => channels(hex).map((value) => Math.round(value + ((255 - value) * step) / count)));
  const plain = ["#ffffff", SOLID, OPEN.fill, CLOSED.fill, ZONE.fill, "#000000"].map(channels);
  return [...plain, ...tints(INK, 24), ...[OPEN.edge, CLOSED.edge, ZONE.edge, LINE].flatMap((edge) => tints(edge, 6)), ...ramp.flatMap((shade) => tints(shade, 5))];
}

// The whole run as the panes show it, at the chosen speed or faster if it would be too long.
async function saveGif() {
  const button = byId("gif"), colouring = colourings[byId("colour").value];
  const height = Math.round(Math.max(...panes.map(({ canvas }) => (GIF_PANE_WIDTH * canvas.clientHeight) / canvas.clientWidth)));
  const columns = Math.min(2, panes.length);
  const size = { width: columns * GIF_PANE_WIDTH, height: Math.ceil(panes.length / columns) * height };
  const context = Object.assign(document.createElement("canvas"), size).getContext("2d", { willReadFrequently: true });
  const gif = new Gif(size.width, size.height, gifColours());
  const frames = Math.min(GIF_MOST_FRAMES, Math.ceil((100 * duration) / (byId("rate").value * GIF_CENTISECONDS)));
  button.disabled = true;
  context.fillStyle = SOLID;
  context.fillRect(0, 0, size.width, size.height);
  for (let frame = 0; frame <= frames; frame++) {
    panes.forEach((pane, index) => {
      context.save();
      context.translate((index % columns) * GIF_PANE_WIDTH, Math.floor(index / columns) * height);
      context.clip(new Path2D(`M0 0H${GIF_PANE_WIDTH}V${height}H0Z`));
      pane.draw(context, GIF_PANE_WIDTH, height, (duration * frame) / frames, colouring, pane.name);
      context.restore();
    });
    gif.addFrame(context.getImageData(0, 0, size.width, size.height).data, frame < frames ? GIF_CENTISECONDS : 100);
    button.textContent = `${Math.round((100 * frame) / frames)}%`;
    await new Promise((resolve) => setTimeout(resolve));
  }
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(gif.toBlob()), download: "replay.gif" }).click();
  Object.assign(button, { disabled: false, textContent: "Save GIF" });
}

byId("ramp").style.background = `linear-gradient(to right, ${ramp})`;
Object.assign(byId("time"), { oninput: () => { time = Number(byId("time").value); requestFrame(); } });
Object.assign(byId("play"), { disabled: false, onclick: () => setPlaying(!isPlaying) });
Object.assign(byId("gif"), { disabled: false, onclick: saveGif });
byId("colour").onchange = requestFrame;
byId("scene").append(...scenes.map(({ label }) => new Option(label)));
Object.assign(byId("scene"), { hidden: scenes.length < 2, onchange: () => showScene(scenes[byId("scene").selectedIndex]) });
showScene(scenes[0]);

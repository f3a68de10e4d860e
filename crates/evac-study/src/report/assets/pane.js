const INK = "#222b35", SOLID = "#e3e7eb", FONT = "system-ui, sans-serif";
const OPEN = { fill: "#ccece3", edge: "#009e73" }, CLOSED = { fill: "#f7dfcc", edge: "#d55e00" };
const ZONE = { fill: "#faeccc", edge: "#e69f00" }, LINE = "#0072b2";
const LONGEST_LABEL = 24;

function pathOf(rings) {
  const path = new Path2D();
  for (const ring of rings) {
    path.moveTo(ring[0], ring[1]);
    for (let index = 2; index < ring.length; index += 2) path.lineTo(ring[index], ring[index + 1]);
  }
  return path;
}

// A door that closes before it opens is closed only in between.
function isClosed([opens, closes], time) {
  return opens <= closes ? time < opens || time >= closes : time < opens && time >= closes;
}

function boundsOf(rings) {
  const low = [Infinity, Infinity], high = [-Infinity, -Infinity];
  for (const ring of rings) {
    ring.forEach((value, index) => {
      low[index % 2] = Math.min(low[index % 2], value);
      high[index % 2] = Math.max(high[index % 2], value);
    });
  }
  return { centre: [0, 1].map((axis) => (low[axis] + high[axis]) / 2), size: [0, 1].map((axis) => high[axis] - low[axis]) };
}

// One scenario's replay on a canvas.
class Pane {
  constructor(element, tracks, scenery, view) {
    Object.assign(this, { element, tracks, view, floor: pathOf(scenery.floor) });
    for (const kind of ["exits", "doors", "barriers", "lines", "zones", "rooms"]) {
      this[kind] = scenery[kind].map((shape) => ({ ...shape, path: pathOf(shape.rings), ...boundsOf(shape.rings) }));
    }
    this.name = element.querySelector("h3").textContent;
    this.canvas = element.querySelector("canvas");
    this.ending = element.querySelector(".ending");
    view.listen(element);
    new ResizeObserver(view.onChange).observe(this.canvas);
  }

  lookAt(centre) {
    const [width, height] = this.view.size;
    this.centre = centre;
    this.canvas.style.aspectRatio = Math.max(0.9, width / (height + 0.08 * width));
  }

  show(time, colouring) {
    const { canvas } = this, { clientWidth: width, clientHeight: height } = canvas;
    const [columns, rows] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
    const context = canvas.getContext("2d", { alpha: false });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.draw(context, width, height, time, colouring, "");
    this.ending.style.visibility = time >= this.tracks.replay.duration ? "visible" : "hidden";
  }

  draw(context, width, height, time, colouring, title) {
    const scale = this.view.scale(width, height), centre = this.centre.map((value, axis) => value + this.view.shift[axis]);
    const left = width / 2 - scale * centre[0], bottom = (height + HEADER - FOOTER) / 2 + scale * centre[1];
    context.fillStyle = SOLID;
    context.fillRect(0, 0, width, height);
    context.save();
    context.transform(scale, 0, 0, -scale, left, bottom);
    this.drawFloor(context, scale, time);
    context.restore();

    // Sorted by shade, so that the colour is set a few times and the darkest lie on top.
    const shades = colouring.ramp.map(() => []), injured = [];
    const out = this.tracks.at(time, (east, north, radius, speed, pressure, isInjured) => {
      const x = left + scale * east, y = bottom - scale * north, size = Math.max(0.8, scale * radius);
      if (x < -size || y < -size || x > width + size || y > height + size) return;
      if (isInjured) return injured.push(x, y, size);
      shades[Math.round(Math.max(0, Math.min(1, colouring.share(speed, pressure))) * (shades.length - 1))].push(x, y, size);
    });
    shades.forEach((discs, shade) => drawDiscs(context, discs, colouring.ramp[shade]));
    drawInjured(context, injured);

    context.font = `11px ${FONT}`;
    this.drawLabels(context, [width, height], [left, bottom], scale, time);
    const metres = [5, 2, 1].map((digit) => digit * 10 ** Math.floor(Math.log10(90 / scale))).find((length) => length * scale <= 90);
    context.fillRect(MARGIN, height - 7, metres * scale, 2);
    writeText(context, `${Number(metres.toPrecision(1))} m`, MARGIN + metres * scale + 5, height - 2, SOLID);
    context.font = `600 13px ${FONT}`;
    const { duration } = this.tracks.replay, clock = time < duration ? `${time.toFixed(1)} s` : `ended at ${duration.toFixed(1)} s`;
    writeText(context, `${clock} · ${out} out${title && ` · ${title}`}`, MARGIN, 22, SOLID);
  }

  // Names that would cover an earlier one are left out, and appear as the reader zooms in.
  drawLabels(context, [width, height], [left, bottom], scale, time) {
    const taken = [];
    const doors = this.doors.filter((door) => this.rooms.length === 0 || this.view.zoom > 2 || isClosed(door.schedule, time));
    for (const { name, schedule, centre, size } of [this.exits, this.zones, this.rooms, this.lines, doors].flat()) {
      const x = left + scale * centre[0], y = bottom - scale * centre[1];
      if (x < 0 || x > width || y < 0 || y > height || taken.length > 150) continue;
      const letters = [...name], short = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
      const text = schedule && isClosed(schedule, time) ? `${short} (closed)` : short;
      const length = Math.min(context.measureText(text).width, width - 4);
      const above = size[0] + size[1] > 0 && scale * size[0] < length ? Math.min(scale * size[1] / 2, 60) + 9 : 0;
      const box = { start: Math.max(2, Math.min(x - length / 2, width - length - 2)), base: y + 4 - above, length };
      if (taken.some((other) => Math.abs(other.base - box.base) < 12 && other.start < box.start + length + 4 && box.start < other.start + other.length + 4)) continue;
      taken.push(box);
      writeText(context, text, box.start, box.base, "#fff");
    }
  }

  drawFloor(context, scale, time) {
    const paint = (path, { fill, edge }) => {
      Object.assign(context, { fillStyle: fill, strokeStyle: edge });
      context.fill(path, "evenodd");
      context.stroke(path);
    };
    const stroke = (path, strokeStyle, pixels) => Object.assign(context, { strokeStyle, lineWidth: pixels / scale }).stroke(path);
    const state = ({ schedule }) => (isClosed(schedule, time) ? CLOSED : OPEN);
    context.lineWidth = 1 / scale;
    paint(this.floor, { fill: "#fff", edge: INK });
    for (const zone of this.zones) paint(zone.path, isClosed(zone.schedule, time) ? CLOSED : ZONE);
    for (const exit of this.exits) paint(exit.path, state(exit));
    stroke(this.floor, INK, 1);
    for (const barrier of this.barriers) if (isClosed(barrier.schedule, time)) stroke(barrier.path, CLOSED.edge, 3);
    context.setLineDash([4 / scale, 3 / scale]);
    for (const door of this.doors) stroke(door.path, state(door).edge, 1.5);
    for (const line of this.lines) stroke(line.path, LINE, 1.5);
  }
}

// Black with a white cross, as the darkest shade of the others is nearly black too.
function drawInjured(context, discs) {
  drawDiscs(context, discs, "#000");
  context.beginPath();
  for (let index = 0; index < discs.length; index += 3) {
    const [x, y, arm] = [discs[index], discs[index + 1], 0.55 * discs[index + 2]];
    for (const way of [-arm, arm]) {
      context.moveTo(x - arm, y - way);
      context.lineTo(x + arm, y + way);
    }
  }
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 1 }).stroke();
}

// Squares are much quicker to draw, and look the same when they are tiny.
function drawDiscs(context, discs, colour) {
  context.fillStyle = colour;
  for (let index = 0; index < discs.length; index += 3) {
    const x = discs[index], y = discs[index + 1], size = discs[index + 2];
    if (size < 1.8) {
      context.fillRect(x - 0.9 * size, y - 0.9 * size, 1.8 * size, 1.8 * size);
    } else {
      context.beginPath();
      context.arc(x, y, size, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

function writeText(context, text, x, y, halo) {
  Object.assign(context, { strokeStyle: halo, fillStyle: INK, lineWidth: 3, lineJoin: "round" });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

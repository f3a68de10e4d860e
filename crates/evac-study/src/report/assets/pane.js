const INK = "#222b35", SOLID = "#e3e7eb", FONT = "system-ui, sans-serif";
const OPEN = { fill: "#ccece3", edge: "#009e73" }, CLOSED = { fill: "#e7e8eb", edge: "#858e99" };
// Pixels kept free around the floor, and above it for the clock.
const MARGIN = 12, HEADER = 36;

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

// One scenario's replay on a canvas that can be dragged and zoomed.
class Pane {
  constructor(element, tracks, onChange) {
    const { floor, exits, doors } = tracks.replay;
    Object.assign(this, { tracks, onChange, zoom: 1, floor: pathOf(floor), bounds: boundsOf(floor) });
    this.name = element.querySelector("h3").textContent;
    this.canvas = element.querySelector("canvas");
    this.exits = exits.map((exit) => ({ ...exit, path: pathOf(exit.rings), ...boundsOf(exit.rings) }));
    this.doors = doors.map((door) => ({ ...door, path: pathOf(door.rings) }));
    this.centre = [...this.bounds.centre];
    this.canvas.style.aspectRatio = Math.max(0.9, this.bounds.size[0] / (this.bounds.size[1] + 0.08 * this.bounds.size[0]));
    this.listen(element);
    new ResizeObserver(onChange).observe(this.canvas);
  }

  listen(element) {
    const { canvas } = this, pointers = new Map();
    const offCentre = (event) => [event.offsetX - canvas.clientWidth / 2, (canvas.clientHeight + HEADER - MARGIN) / 2 - event.offsetY];
    for (const button of element.querySelectorAll("[data-zoom]")) button.onclick = () => this.zoomBy(Number(button.dataset.zoom), [0, 0]);
    canvas.ondblclick = (event) => this.zoomBy(2, offCentre(event));
    canvas.addEventListener("wheel", (event) => {
      // The page scrolls past a replay that is not zoomed; a pinch arrives with the control key.
      if (this.zoom === 1 && !event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 300), offCentre(event));
    }, { passive: false });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, offCentre(event));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const before = pointers.get(event.pointerId), now = offCentre(event);
      if (!before) return;
      const other = [...pointers.values()].find((pointer) => pointer !== before);
      const distance = ([x, y]) => Math.hypot(x - other[0], y - other[1]) + 1;
      pointers.set(event.pointerId, now);
      if (other) return this.zoomBy(distance(now) / distance(before), other);
      const scale = this.scale(canvas.clientWidth, canvas.clientHeight);
      this.centre = this.centre.map((value, axis) => value - (now[axis] - before[axis]) / scale);
      this.onChange();
    };
  }

  // Pixels per metre.
  scale(width, height) {
    return this.zoom * Math.min((width - 2 * MARGIN) / this.bounds.size[0], (height - HEADER - MARGIN) / this.bounds.size[1]);
  }

  // The point `anchor` pixels from the centre stays in place.
  zoomBy(factor, anchor) {
    const scale = this.scale(this.canvas.clientWidth, this.canvas.clientHeight);
    const zoom = Math.max(1, this.zoom * Math.min(factor, Math.max(1, 300 / scale)));
    const moved = this.centre.map((value, axis) => value + (anchor[axis] / scale) * (1 - this.zoom / zoom));
    this.centre = zoom === 1 ? [...this.bounds.centre] : moved;
    this.zoom = zoom;
    this.canvas.classList.toggle("zoomed", zoom > 1);
    this.onChange();
  }

  show(time, colouring) {
    const { canvas } = this, { clientWidth: width, clientHeight: height } = canvas;
    const [columns, rows] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
    const context = canvas.getContext("2d", { alpha: false });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.draw(context, width, height, time, colouring, "");
  }

  draw(context, width, height, time, colouring, title) {
    const scale = this.scale(width, height);
    const left = width / 2 - scale * this.centre[0], bottom = (height + HEADER - MARGIN) / 2 + scale * this.centre[1];
    context.fillStyle = SOLID;
    context.fillRect(0, 0, width, height);
    context.save();
    context.transform(scale, 0, 0, -scale, left, bottom);
    this.drawFloor(context, scale, time);
    context.restore();

    // Sorted by shade, so that the colour is set a few times and the darkest lie on top.
    const shades = colouring.ramp.map(() => []);
    const out = this.tracks.at(time, (east, north, radius, speed, pressure) => {
      const x = left + scale * east, y = bottom - scale * north, size = Math.max(0.8, scale * radius);
      if (x < -size || y < -size || x > width + size || y > height + size) return;
      shades[Math.round(Math.max(0, Math.min(1, colouring.share(speed, pressure))) * (shades.length - 1))].push(x, y, size);
    });
    shades.forEach((discs, shade) => drawDiscs(context, discs, colouring.ramp[shade]));

    context.font = `11px ${FONT}`;
    for (const { name, schedule, centre, size } of this.exits.slice(0, 40)) {
      const text = isClosed(schedule, time) ? `${name} (closed)` : name, half = context.measureText(text).width / 2;
      const x = left + scale * centre[0], y = bottom - scale * centre[1];
      if (x < 0 || x > width || y < 0 || y > height) continue;
      const above = scale * size[0] < 2 * half ? Math.min(scale * size[1] / 2, 60) + 9 : 0;
      writeText(context, text, Math.max(2, Math.min(x - half, width - 2 * half - 2)), y + 4 - above, "#fff");
    }
    const metres = [5, 2, 1].map((digit) => digit * 10 ** Math.floor(Math.log10(90 / scale))).find((length) => length * scale <= 90);
    context.fillRect(MARGIN, height - 7, metres * scale, 2);
    writeText(context, `${Number(metres.toPrecision(1))} m`, MARGIN + metres * scale + 5, height - 2, SOLID);
    context.font = `600 13px ${FONT}`;
    writeText(context, `${time.toFixed(1)} s · ${out} out${title && ` · ${title}`}`, MARGIN, 22, SOLID);
  }

  drawFloor(context, scale, time) {
    context.fillStyle = "#fff";
    context.fill(this.floor, "evenodd");
    context.lineWidth = 1 / scale;
    for (const exit of this.exits) {
      const { fill, edge } = isClosed(exit.schedule, time) ? CLOSED : OPEN;
      Object.assign(context, { fillStyle: fill, strokeStyle: edge });
      context.fill(exit.path, "evenodd");
      context.stroke(exit.path);
    }
    context.strokeStyle = INK;
    context.stroke(this.floor);
    context.lineWidth = 3 / scale;
    for (const door of this.doors) if (isClosed(door.schedule, time)) context.stroke(door.path);
  }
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

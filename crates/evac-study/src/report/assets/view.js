// Pixels kept free around the floor, above it for the clock, and below it for the scale.
const MARGIN = 12, HEADER = 36, FOOTER = 26;
const KEY_STEP = 48, ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1.6, "=": 1.6, "-": 0.625, 0: 0 };

// The zoom and the shift that all panes share, and the mouse, fingers and keys that change them.
class View {
  constructor(onChange) {
    this.onChange = onChange;
  }

  // `size` is what a pane shows before any zoom, in metres.
  reset(size) {
    Object.assign(this, { size, zoom: 1, shift: [0, 0] });
    document.body.classList.remove("zoomed");
  }

  // Pixels per metre.
  scale(width, height) {
    return this.zoom * Math.min((width - 2 * MARGIN) / this.size[0], (height - HEADER - FOOTER) / this.size[1]);
  }

  // The floor cannot be moved out of sight.
  panBy(pixels, scale) {
    this.shift = this.shift.map((value, axis) => Math.max(-this.size[axis] / 2, Math.min(this.size[axis] / 2, value + pixels[axis] / scale)));
    this.onChange();
  }

  // The point `anchor` pixels from the centre stays in place.
  zoomBy(factor, anchor, scale) {
    const zoom = Math.max(1, this.zoom * Math.min(factor, Math.max(1, 300 / scale)));
    this.panBy(anchor.map((pixels) => pixels * (1 - this.zoom / zoom)), scale);
    if (zoom === 1) this.shift = [0, 0];
    this.zoom = zoom;
    document.body.classList.toggle("zoomed", zoom > 1);
  }

  listen(element) {
    const canvas = element.querySelector("canvas"), pointers = new Map();
    const scale = () => this.scale(canvas.clientWidth, canvas.clientHeight);
    const offCentre = (event) => [event.offsetX - canvas.clientWidth / 2, (canvas.clientHeight + HEADER - FOOTER) / 2 - event.offsetY];
    for (const button of element.querySelectorAll("[data-zoom]")) button.onclick = () => this.zoomBy(Number(button.dataset.zoom), [0, 0], scale());
    element.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) this.panBy(ARROWS[event.key].map((way) => way * KEY_STEP), scale());
      else if (event.key in ZOOM_KEYS) this.zoomBy(ZOOM_KEYS[event.key], [0, 0], scale());
      else return;
      event.preventDefault();
    };
    canvas.ondblclick = (event) => this.zoomBy(2, offCentre(event), scale());
    canvas.addEventListener("wheel", (event) => {
      // The page scrolls past a replay that is not zoomed; a pinch arrives with the control key.
      if (this.zoom === 1 && !event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 300), offCentre(event), scale());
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
      if (other) this.zoomBy(distance(now) / distance(before), other, scale());
      else this.panBy([0, 1].map((axis) => before[axis] - now[axis]), scale());
    };
  }
}

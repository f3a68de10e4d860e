// Everybody's path, unpacked from what replay.rs wrote.
class Tracks {
  static async unpack(replay) {
    const text = atob(replay.tracks);
    const packed = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Tracks(replay, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  constructor(replay, bytes) {
    let cursor = 0;
    const next = () => {
      let value = 0;
      for (let shift = 0; ; shift += 7) {
        const byte = bytes[cursor++];
        value |= (byte & 127) << shift;
        if (!(byte & 128)) return (value >>> 1) ^ -(value & 1);
      }
    };
    const seconds = (hundredths) => (hundredths < 0 ? Infinity : hundredths / 100);
    let start = 0;
    this.replay = replay;
    this.people = Array.from({ length: replay.people }, () => {
      const [firstFrame, length, millimetres, leftAt, injuredAt] = [next(), next(), next(), next(), next()];
      start += length;
      return { start: start - length, firstFrame, length, radius: millimetres / 1000, leftAt: seconds(leftAt), injuredAt: seconds(injuredAt) };
    });
    const quantity = (decode) => {
      const values = new Float32Array(replay.positions);
      for (const { start, length } of this.people) {
        for (let index = 0, value = 0; index < length; index++) values[start + index] = decode((value += next()));
      }
      return values;
    };
    this.east = quantity((steps) => steps * replay.step);
    this.north = quantity((steps) => steps * replay.step);
    this.pressure = quantity((root) => 4 * root * root);
  }

  // Calls visit(x, y, radius, speed, pressure, isInjured) for everybody on the floor, and counts those out.
  at(time, visit) {
    const { interval, period: [width, height], duration, sampling } = this.replay;
    const frame = Math.min(time, duration) / interval;
    const shortest = (move, period) => (period ? move - period * Math.round(move / period) : move);
    let out = 0;
    for (const { start, firstFrame, length, radius, leftAt, injuredAt } of this.people) {
      if (time >= leftAt) out++;
      if (time >= leftAt || frame < firstFrame || length === 0) continue;
      // Past the last frame, people keep their last move until they are out.
      const offset = Math.max(0, Math.min(Math.floor(frame) - firstFrame, length - 2));
      const from = start + offset, to = from + Math.min(1, length - 1);
      const part = Math.min(frame - firstFrame - offset, leftAt < Infinity ? 2 : 1);
      const dx = shortest(this.east[to] - this.east[from], width);
      const dy = shortest(this.north[to] - this.north[from], height);
      const speed = Math.sqrt(dx * dx + dy * dy) / interval;
      visit(this.east[from] + part * dx, this.north[from] + part * dy, radius, speed, this.pressure[part < 0.5 ? from : to], time >= injuredAt);
    }
    return out * sampling;
  }
}

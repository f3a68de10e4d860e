// A looping GIF89a with one palette. Pixels that did not change are transparent, which packs well.
class Gif {
  static UNCHANGED = 255;

  // `colours` are at most 255 of [red, green, blue].
  constructor(width, height, colours) {
    Object.assign(this, { width, height, colours, nearest: new Map(), shown: new Uint8Array(width * height).fill(Gif.UNCHANGED) });
    const palette = new Uint8Array(3 * 256);
    palette.set(colours.flat());
    const ascii = (text) => new TextEncoder().encode(text);
    this.parts = [
      ascii("GIF89a"), Uint8Array.of(...Gif.words(width, height), 0xf7, 0, 0), palette,
      Uint8Array.of(0x21, 0xff, 11), ascii("NETSCAPE2.0"), Uint8Array.of(3, 1, 0, 0, 0),
    ];
  }

  static words(...numbers) {
    return numbers.flatMap((number) => [number & 255, number >> 8]);
  }

  addFrame(rgba, centiseconds) {
    const indices = new Uint8Array(this.shown.length);
    for (let pixel = 0, before = -1, index = 0; pixel < indices.length; pixel++) {
      const colour = (rgba[4 * pixel] << 16) | (rgba[4 * pixel + 1] << 8) | rgba[4 * pixel + 2];
      if (colour !== before) index = this.indexOf((before = colour));
      indices[pixel] = index === this.shown[pixel] ? Gif.UNCHANGED : index;
      this.shown[pixel] = index;
    }
    this.parts.push(Uint8Array.of(0x21, 0xf9, 4, 0x05, ...Gif.words(centiseconds), Gif.UNCHANGED, 0));
    this.parts.push(Uint8Array.of(0x2c, ...Gif.words(0, 0, this.width, this.height), 0, 8));
    const bytes = Gif.compress(indices), blocks = [];
    for (let start = 0; start < bytes.length; start += 255) {
      blocks.push(Math.min(255, bytes.length - start), ...bytes.slice(start, start + 255));
    }
    this.parts.push(Uint8Array.from(blocks), Uint8Array.of(0));
  }

  toBlob() {
    return new Blob([...this.parts, Uint8Array.of(0x3b)], { type: "image/gif" });
  }

  indexOf(colour) {
    // Dropping the low bits bounds the number of searches.
    const key = colour & 0xfcfcfc;
    if (!this.nearest.has(key)) {
      const [red, green, blue] = [colour >> 16, (colour >> 8) & 255, colour & 255];
      const distances = this.colours.map(([r, g, b]) => (r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2);
      this.nearest.set(key, distances.indexOf(Math.min(...distances)));
    }
    return this.nearest.get(key);
  }

  // LZW with codes of 9 to 12 bits, lowest bit first.
  static compress(indices) {
    const CLEAR = 256, END = 257, bytes = [], codes = new Uint16Array(4096 * 256);
    let bits = 0, bitCount = 0, width = 9, nextCode = END + 1, prefix = indices[0];
    const write = (code) => {
      bits |= code << bitCount;
      for (bitCount += width; bitCount >= 8; bitCount -= 8, bits >>= 8) bytes.push(bits & 255);
      if (nextCode >= 1 << width && width < 12) width++;
    };
    write(CLEAR);
    for (let pixel = 1; pixel < indices.length; pixel++) {
      const key = (prefix << 8) | indices[pixel];
      if (codes[key]) {
        prefix = codes[key];
        continue;
      }
      write(prefix);
      prefix = indices[pixel];
      if (nextCode < 4096) {
        codes[key] = nextCode++;
      } else {
        write(CLEAR);
        codes.fill(0);
        [width, nextCode] = [9, END + 1];
      }
    }
    write(prefix);
    write(END);
    if (bitCount > 0) bytes.push(bits);
    return bytes;
  }
}

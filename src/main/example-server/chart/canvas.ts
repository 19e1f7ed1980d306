import { encodePng } from './png.ts';

export type Colour = readonly [red: number, green: number, blue: number];
export type Point = readonly [x: number, y: number];

function distanceToSegment([x, y]: Point, [fromX, fromY]: Point, [toX, toY]: Point): number {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1);
  const nearest = Math.min(1, Math.max(0, along));
  return Math.hypot(x - fromX - nearest * dx, y - fromY - nearest * dy);
}

/** Draws one shape, a smooth line with round ends, which is enough for bars, rules and letters. */
export class Canvas {
  readonly #width: number;
  readonly #height: number;
  readonly #rgb: Buffer;

  constructor(width: number, height: number, background: Colour) {
    this.#width = width;
    this.#height = height;
    this.#rgb = Buffer.alloc(width * height * 3, Buffer.from(background));
  }

  line(from: Point, to: Point, thickness: number, colour: Colour): void {
    const reach = thickness / 2 + 0.5;
    const span = (axis: 0 | 1, size: number): Point => [
      Math.max(0, Math.floor(Math.min(from[axis], to[axis]) - reach)),
      Math.min(size - 1, Math.ceil(Math.max(from[axis], to[axis]) + reach)),
    ];
    const [left, right] = span(0, this.#width);
    const [top, bottom] = span(1, this.#height);
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const coverage = Math.min(1, reach - distanceToSegment([x, y], from, to));
        if (coverage > 0) this.#blend((y * this.#width + x) * 3, colour, coverage);
      }
    }
  }

  path(points: readonly Point[], thickness: number, colour: Colour): void {
    points.forEach((point, index) =>
      this.line(points[index - 1] ?? point, point, thickness, colour),
    );
  }

  toPng(): Buffer {
    return encodePng(this.#width, this.#height, this.#rgb);
  }

  #blend(offset: number, colour: Colour, coverage: number): void {
    colour.forEach((value, channel) => {
      const under = this.#rgb.readUInt8(offset + channel);
      this.#rgb[offset + channel] = Math.round(under + (value - under) * coverage);
    });
  }
}

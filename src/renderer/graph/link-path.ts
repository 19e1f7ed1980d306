import type { Point } from './layout.ts';

const CORNER_RADIUS = 8;

const distance = ([ax, ay]: Point, [bx, by]: Point) => Math.hypot(bx - ax, by - ay);

function towards(from: Point, to: Point, length: number): Point {
  const part = length / distance(from, to);
  return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
}

/** An SVG path through the points, with round corners. */
export function linkPath(route: readonly Point[]): string {
  const points = route.filter((point, i) => i === 0 || distance(point, route[i - 1]!) > 0);
  const pieces = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point}`;
    if (!after) return `L${point}`;
    const radius = Math.min(CORNER_RADIUS, distance(before, point), distance(point, after));
    return `L${towards(point, before, radius)} Q${point} ${towards(point, after, radius)}`;
  });
  return pieces.join(' ');
}

/** The head of the arrow, for a route that ends going down or going right. */
export function arrowPath(route: readonly Point[]): string {
  const [before, end] = route.slice(-2);
  if (!before || !end) return '';
  return before[0] === end[0] ? `M${end} l-3.5,-5 h7 z` : `M${end} l-5,-3.5 v7 z`;
}

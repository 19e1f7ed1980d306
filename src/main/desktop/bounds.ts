export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

const clamp = (value: number, least: number, most: number) =>
  Math.min(Math.max(value, least), most);

/** The nearest bounds that lie wholly in a display's work area. */
export function keptWithin(bounds: Bounds, area: Bounds): Bounds {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  return {
    x: clamp(bounds.x, area.x, area.x + area.width - width),
    y: clamp(bounds.y, area.y, area.y + area.height - height),
    width,
    height,
  };
}

export function centredIn(size: Pick<Bounds, 'width' | 'height'>, area: Bounds): Bounds {
  const x = area.x + Math.round((area.width - size.width) / 2);
  const y = area.y + Math.round((area.height - size.height) / 2);
  return keptWithin({ x, y, ...size }, area);
}

import type { Palette } from './palette.ts';
import type { Bar, Phase } from './phases.ts';

const RADIUS_PX = 3;
const HATCH_SPACING_PX = 5;
const CLOSEST_TICKS_PX = 4;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Context = CanvasRenderingContext2D;

function trace(context: Context, { x, y, width, height }: Box, growPx = 0): void {
  const radius = RADIUS_PX + growPx;
  context.beginPath();
  context.roundRect(x - growPx, y - growPx, width + 2 * growPx, height + 2 * growPx, radius);
}

function hatch(context: Context, { x, y, width, height }: Box, hue: string): void {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
  for (let left = x - height; left < x + width; left += HATCH_SPACING_PX) {
    context.moveTo(left, y + height);
    context.lineTo(left + height, y);
  }
  context.strokeStyle = `${hue}aa`;
  context.stroke();
  context.restore();
}

function paintPhase(context: Context, palette: Palette, hue: string, phase: Phase, box: Box): void {
  const fills = {
    work: hue,
    lead: `${hue}55`,
    approval: `${palette.kinds.approval}2b`,
    pause: `${palette.kinds.pause}2b`,
    backoff: `${hue}18`,
  };
  for (const fill of [palette.surface, fills[phase.kind]]) {
    context.fillStyle = fill;
    context.fillRect(box.x, box.y, box.width, box.height);
  }
  if (phase.kind === 'approval' || phase.kind === 'pause')
    hatch(context, box, palette.kinds[phase.kind]);
  if (phase.kind === 'backoff') hatch(context, box, hue);
}

function paintDiamond(context: Context, x: number, y: number, radius: number): void {
  context.beginPath();
  context.moveTo(x - radius, y);
  context.lineTo(x, y - radius);
  context.lineTo(x + radius, y);
  context.lineTo(x, y + radius);
  context.fill();
}

export function paintBar(
  context: Context,
  palette: Palette,
  { state, phases }: Bar,
  box: Box,
  xAt: (atMs: number) => number,
): void {
  const hue = state.status === 'error' ? palette.failure : palette.kinds[state.kind];
  const middlePx = box.y + box.height / 2;
  context.save();
  trace(context, box);
  context.clip();
  context.fillStyle = hue;
  context.fill();
  // A sliver has no room for phases, and must stay visible.
  for (const phase of box.width > 2 * RADIUS_PX ? phases : []) {
    const x = xAt(phase.fromMs);
    paintPhase(context, palette, hue, phase, { ...box, x, width: xAt(phase.toMs) - x });
  }
  context.fillStyle = `${palette.surface}cc`;
  let previousPx = box.x;
  for (const { at } of state.progress) {
    if (at === null || xAt(at) - previousPx < CLOSEST_TICKS_PX) continue;
    previousPx = Math.round(xAt(at));
    context.fillRect(previousPx, box.y + 3, 1, box.height - 6);
  }
  context.restore();

  for (const { at } of state.retries) {
    if (at === null) continue;
    context.fillStyle = palette.surface;
    paintDiamond(context, xAt(at), middlePx, 6.5);
    context.fillStyle = palette.warning;
    paintDiamond(context, xAt(at), middlePx, 4.5);
  }
}

/** The moment at which the user changed the step, which can be long after its end. */
export function paintChange(context: Context, palette: Palette, x: number, y: number): void {
  context.fillStyle = palette.surface;
  paintDiamond(context, x, y, 6.5);
  context.fillStyle = palette.accent;
  paintDiamond(context, x, y, 4.5);
}

/** The part of a bar that lies after the playhead. */
export function paintGhost(context: Context, palette: Palette, box: Box): void {
  trace(context, box);
  context.fillStyle = `${palette.faint}2b`;
  context.fill();
}

export function paintOutline(context: Context, palette: Palette, box: Box): void {
  context.save();
  trace(context, box, 2.25);
  context.lineWidth = 1.5;
  context.strokeStyle = palette.accent;
  context.stroke();
  context.restore();
}

import { clip, formatDuration, plural } from '../../shared/text.ts';
import type { Playhead } from '../../shared/trace/playhead.ts';
import { clamp, countLeading } from '../playback/numbers.ts';
import { stateAt, type Nested } from '../playback/step-tree.ts';
import { spanOf, type Span } from './lulls.ts';
import { paintBar, paintChange, paintGhost, paintOutline, type Box } from './paint-bar.ts';
import type { Palette } from './palette.ts';
import { barOf } from './phases.ts';
import { ticksOf } from './ticks.ts';
import type { TimeWindow } from './time-window.ts';

export const AXIS_HEIGHT_PX = 22;
export const ROW_HEIGHT_PX = 22;
const BAR_HEIGHT_PX = 12;
const THINNEST_BAR_PX = 3;
const THINNEST_LULL_PX = 1;
const LABEL_GAP_PX = 6;
/** Bars are cut this far outside the canvas, which draws huge shapes badly. */
const OVERHANG_PX = 20;
const DAY_MS = 86_400_000;

export interface Scene {
  rows: readonly Nested[];
  view: TimeWindow;
  heightPx: number;
  scrollPx: number;
  playhead: Playhead;
  selected: string | null;
  palette: Palette;
}

type Context = CanvasRenderingContext2D;

function xOf({ view }: Scene, atMs: number): number {
  return clamp(view.xAt(atMs), -OVERHANG_PX, view.widthPx + OVERHANG_PX);
}

function paintLabel(context: Context, scene: Scene, text: string, box: Box): void {
  const textPx = context.measureText(text).width;
  const [afterPx, beforePx] = [box.x + box.width + LABEL_GAP_PX, box.x - LABEL_GAP_PX - textPx];
  if (box.x + box.width < 0 || box.x > scene.view.widthPx) return;
  const fitsAfter = afterPx + textPx < scene.view.widthPx;
  if (!fitsAfter && beforePx < 0) return;
  context.fillStyle = scene.palette.faint;
  context.fillText(text, fitsAfter ? afterPx : beforePx, box.y + box.height / 2 + 0.5);
}

/** Where no step has a time, the playback bar says so once, and each row has room for its outcome. */
function paintUntimed(context: Context, scene: Scene, { step }: Nested, y: number): void {
  const { scale, widthPx } = scene.view;
  const text = scale.endMs > scale.startMs ? 'Time unknown' : (step.outcome ?? '');
  const share = (widthPx - 6 * LABEL_GAP_PX) / context.measureText(text).width;
  const shown = share >= 1 ? text : clip(text, Math.floor(text.length * share));
  context.fillStyle = scene.palette.faint;
  context.fillText(shown, 2 * LABEL_GAP_PX, y + BAR_HEIGHT_PX / 2 + 0.5);
}

function paintRow(context: Context, scene: Scene, row: Nested, topPx: number): void {
  const { playhead, palette, view } = scene;
  const y = topPx + (ROW_HEIGHT_PX - BAR_HEIGHT_PX) / 2;
  const boxOf = ({ fromMs, toMs }: Span): Box => {
    const x = xOf(scene, fromMs);
    const width = Math.max(THINNEST_BAR_PX, xOf(scene, toMs) - x);
    return { x, y, width, height: BAR_HEIGHT_PX };
  };
  const whole = spanOf(row.step, view.scale.endMs);
  if (!whole) return paintUntimed(context, scene, row, y);
  if (stateAt(row, playhead)?.endedAt !== row.step.endedAt) {
    paintGhost(context, palette, boxOf(whole));
  }
  const bar = barOf(row, playhead, view.scale.endMs);
  if (bar) paintBar(context, palette, bar, boxOf(bar), (atMs) => xOf(scene, atMs));
  for (const { at } of bar?.state.changes ?? []) {
    if (at !== null) paintChange(context, palette, xOf(scene, at), y + BAR_HEIGHT_PX / 2);
  }
  if (row.step.id === scene.selected) paintOutline(context, palette, boxOf(whole));
  if (bar && bar.toMs > bar.fromMs) {
    paintLabel(context, scene, formatDuration(bar.toMs - bar.fromMs), boxOf(whole));
  }
}

function paintRows(context: Context, scene: Scene): void {
  const { rows, scrollPx, heightPx } = scene;
  const first = Math.max(0, Math.floor(scrollPx / ROW_HEIGHT_PX));
  rows.slice(first, Math.ceil((scrollPx + heightPx) / ROW_HEIGHT_PX)).forEach((row, index) => {
    const topPx = AXIS_HEIGHT_PX + (first + index) * ROW_HEIGHT_PX - scrollPx;
    paintRow(context, scene, row, Math.round(topPx));
  });
}

function lullLabel(lengthMs: number): string {
  if (lengthMs >= 2 * DAY_MS) return plural(Math.round(lengthMs / DAY_MS), 'day');
  // The larger unit alone, since a collapsed lull is narrow.
  return formatDuration(lengthMs).split(' ', 2).join(' ');
}

/** All collapsed lulls are equally wide, so either few are in view or none can be seen. */
function visibleLulls(scene: Scene) {
  const { scale, widthPx, xAt } = scene.view;
  const lulls = [];
  const first = countLeading(scale.stretches, ({ toMs }) => xAt(toMs) <= 0);
  for (let index = first; index < scale.stretches.length; index++) {
    const stretch = scale.stretches[index]!;
    const [x, right] = [xOf(scene, stretch.fromMs), xOf(scene, stretch.toMs)];
    if (x >= widthPx) break;
    if (!stretch.collapsed) continue;
    if (right - x < THINNEST_LULL_PX) break;
    lulls.push({ ...stretch, x, right });
  }
  return lulls;
}

function paintGrid(context: Context, scene: Scene): void {
  const { palette, heightPx } = scene;
  context.fillStyle = `${palette.border}99`;
  for (const { xPx } of ticksOf(scene.view)) context.fillRect(Math.round(xPx), 0, 1, heightPx);
  for (const { x, right } of visibleLulls(scene)) {
    context.fillStyle = `${palette.faint}14`;
    context.fillRect(x, 0, right - x, heightPx);
    if (right - x < 8) continue;
    context.fillStyle = palette.strongBorder;
    for (let y = AXIS_HEIGHT_PX; y < heightPx; y += 6) {
      for (const edge of [x, right]) context.fillRect(Math.round(edge), y, 1, 3);
    }
  }
}

function paintAxis(context: Context, scene: Scene): void {
  const { palette, view } = scene;
  const middlePx = AXIS_HEIGHT_PX / 2;
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, view.widthPx, AXIS_HEIGHT_PX);
  context.fillStyle = palette.border;
  context.fillRect(0, AXIS_HEIGHT_PX - 1, view.widthPx, 1);

  const taken: { x: number; right: number }[] = [];
  for (const { x, right, fromMs, toMs, collapsed } of visibleLulls(scene)) {
    const text = lullLabel(toMs - fromMs);
    const width = Math.max(right - x, context.measureText(text).width + 10);
    const left = Math.min((x + right - width) / 2, view.widthPx - width);
    if (right - x < 16 || left < (taken.at(-1)?.right ?? -Infinity)) continue;
    const hue = collapsed === 'wait' ? palette.kinds.approval : palette.faint;
    context.fillStyle = `${hue}22`;
    context.beginPath();
    context.roundRect(left, 3, width, AXIS_HEIGHT_PX - 7, 4);
    context.fill();
    context.fillStyle = hue;
    context.fillText(text, left + (width - context.measureText(text).width) / 2, middlePx);
    taken.push({ x: left, right: left + width });
  }
  for (const { xPx, label } of ticksOf(view)) {
    const right = xPx + 4 + context.measureText(label).width;
    if (right > view.widthPx || taken.some((one) => xPx < one.right && right > one.x)) continue;
    context.fillStyle = palette.border;
    context.fillRect(Math.round(xPx), 6, 1, AXIS_HEIGHT_PX - 6);
    context.fillStyle = palette.faint;
    context.fillText(label, xPx + 4, middlePx);
  }
}

function paintPlayhead(context: Context, scene: Scene, playhead: number): void {
  const x = xOf(scene, playhead);
  context.fillStyle = scene.palette.text;
  context.fillRect(x - 0.5, AXIS_HEIGHT_PX - 2, 1, scene.heightPx);
  context.beginPath();
  context.moveTo(x - 4.5, AXIS_HEIGHT_PX - 6);
  context.lineTo(x + 4.5, AXIS_HEIGHT_PX - 6);
  context.lineTo(x, AXIS_HEIGHT_PX);
  context.fill();
}

export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const { pixelRatio } = scene.palette;
  const context = canvas.getContext('2d');
  if (!context) return;
  const width = Math.round(scene.view.widthPx * pixelRatio);
  const height = Math.round(scene.heightPx * pixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  context.clearRect(0, 0, scene.view.widthPx + 1, scene.heightPx + 1);
  context.font = scene.palette.font;
  context.textBaseline = 'middle';
  paintGrid(context, scene);
  paintRows(context, scene);
  paintAxis(context, scene);
  if (scene.playhead !== null) paintPlayhead(context, scene, scene.playhead);
}

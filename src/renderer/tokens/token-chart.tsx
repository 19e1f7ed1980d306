import { useMemo, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { formatCount } from '../../shared/text.ts';
import {
  PARTS,
  totalOf,
  type CallSplit,
  type TokenSplit,
} from '../../shared/tokens/token-split.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useSize } from '../playback/use-size.ts';
import { hoverStep, selectStep } from '../state/view.ts';
import { PART_LOOKS, whole } from './parts.ts';

const HEIGHT_PX = 168;
const [TOP_PX, RIGHT_PX, BOTTOM_PX, LEFT_PX] = [8, 12, 20, 38];
const MAX_BAR_PX = 88;
const MIN_LABEL_PX = 32;

/** The first of 1, 2, 5, 10, 20… that is at least `least`. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function scaleOf(widthPx: number, count: number, mostTokens: number) {
  const slotPx = Math.max(0, widthPx - LEFT_PX - RIGHT_PX) / count;
  const callsPerBar = Math.min(count, Math.ceil(1 / slotPx));
  const barPx = slotPx * callsPerBar;
  const gapPx = slotPx < 4 ? 0 : Math.max(slotPx * 0.15, (slotPx - MAX_BAR_PX) / 2);
  const marginPx = Math.max(gapPx / 2, gapPx - 6);
  const top = Math.max(1, mostTokens) * 1.04;
  const left = (index: number) => LEFT_PX + index * slotPx;
  const barLeft = (index: number) => left(index - (index % callsPerBar));
  const y = (tokens: number) =>
    HEIGHT_PX - BOTTOM_PX - (tokens / top) * (HEIGHT_PX - BOTTOM_PX - TOP_PX);
  const gridStep = roundStep(top / 5);
  return {
    slotPx,
    callsPerBar,
    left,
    y,
    grid: Array.from({ length: Math.floor(top / gridStep) + 1 }, (_, line) => line * gridStep),
    bar: (index: number, from: number, tokens: number) =>
      tokens === 0
        ? ''
        : `M${barLeft(index) + gapPx} ${y(from)}h${barPx - 2 * gapPx}V${y(from + tokens)}h${2 * gapPx - barPx}z`,
    tick: (index: number, tokens: number) =>
      `M${barLeft(index) + marginPx} ${y(tokens)}h${barPx - 2 * marginPx}`,
  };
}

/** Where several calls share a pixel, the largest stands for them, so that no peak is lost. */
function tallestOfEach(calls: readonly CallSplit[], count: number) {
  const tallest: { call: CallSplit; at: number }[] = [];
  calls.forEach((call, at) => {
    const bar = Math.floor(at / count);
    const known = tallest[bar];
    if (!known || totalOf(call.parts) > totalOf(known.call.parts)) tallest[bar] = { call, at };
  });
  return tallest;
}

const below = ({ parts }: CallSplit, part: (typeof PARTS)[number]) =>
  PARTS.slice(0, PARTS.indexOf(part)).reduce((sum, lower) => sum + parts[lower], 0);

function describe({ number, parts }: CallSplit): string {
  const shares = PARTS.map((part) => `${PART_LOOKS[part].label} ${whole(parts[part])}`);
  return `Call ${number}: about ${whole(totalOf(parts))} tokens. ${shares.join(', ')}`;
}

interface TokenChartProps {
  split: TokenSplit;
  /** As they stand at the playhead. */
  steps: ReadonlyMap<string | null, Step>;
  /** How many calls had been made by then. */
  madeCount: number;
  current: CallSplit | undefined;
  hovered: string | undefined;
  /** A tool whose share stands out. */
  tool: string | null;
}

/** One path for each part, so that thousands of calls draw as quickly as three. */
export function TokenChart({ split, steps, madeCount, current, hovered, tool }: TokenChartProps) {
  const { calls, toolLists } = split;
  const [host, setHost] = useState<HTMLElement | null>(null);
  const { width } = useSize(host);
  const reported = useMemo(
    () => calls.map(({ step }) => steps.get(step)?.usage?.inputTokens),
    [calls, steps],
  );
  const most = useMemo(
    () => calls.reduce((top, { parts }, at) => Math.max(top, totalOf(parts), reported[at] ?? 0), 0),
    [calls, reported],
  );
  const scale = useMemo(() => scaleOf(width, calls.length, most), [width, calls.length, most]);
  const drawn = useMemo(() => tallestOfEach(calls, scale.callsPerBar), [calls, scale]);
  const stacks = useMemo(
    () =>
      PARTS.map((part) =>
        drawn.map(({ call, at }) => scale.bar(at, below(call, part), call.parts[part])).join(''),
      ),
    [drawn, scale],
  );
  function shareOfTool(part: 'schemas' | 'results'): string {
    const bars = drawn.map(({ call, at }) => {
      const list = part === 'results' ? call.results : toolLists[call.toolList];
      return scale.bar(at, below(call, part), list?.find(({ name }) => name === tool)?.tokens ?? 0);
    });
    return bars.join('');
  }

  const currentAt = current ? calls.indexOf(current) : -1;
  const hoveredAt = calls.findIndex(({ step }) => step === hovered);
  function callUnder({ clientX, currentTarget }: MouseEvent): string | null {
    const x = clientX - currentTarget.getBoundingClientRect().left - LEFT_PX;
    const index = Math.floor(x / scale.slotPx);
    return (index < madeCount && calls[index]?.step) || null;
  }
  function onKeyDown(event: KeyboardEvent): void {
    const targets: Record<string, number> = {
      ArrowLeft: currentAt - 1,
      ArrowRight: currentAt + 1,
      Home: 0,
      End: madeCount - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    if (target < madeCount && calls[target]) selectStep(calls[target].step);
  }
  const column = (index: number, count = 1) => ({
    x: scale.left(index),
    y: 1,
    width: scale.slotPx * count,
    height: HEIGHT_PX - 2,
  });
  const labelEvery = roundStep(MIN_LABEL_PX / Math.max(scale.slotPx, 0.001));
  const labelled = useMemo(
    () =>
      calls.flatMap(({ step, number }, at) =>
        number % labelEvery === 0 ? { step, number, at } : [],
      ),
    [calls, labelEvery],
  );
  const shown = calls[hoveredAt] ?? current;

  return (
    <>
      <div
        ref={setHost}
        className="token-chart"
        role="slider"
        tabIndex={0}
        aria-label="Model call"
        aria-valuemin={1}
        aria-valuemax={calls.at(-1)?.number}
        aria-valuenow={current?.number ?? 1}
        aria-valuetext={current ? describe(current) : 'No call yet'}
        title={shown && describe(shown)}
        onKeyDown={onKeyDown}
        onMouseMove={(event) => hoverStep(callUnder(event))}
        onMouseLeave={() => hoverStep(null)}
        onClick={(event) => callUnder(event) && selectStep(callUnder(event))}
      >
        <svg width={width} height={HEIGHT_PX} aria-hidden>
          {hoveredAt >= 0 && <rect className="token-hover" rx={4} {...column(hoveredAt)} />}
          {scale.grid.map((tokens) => (
            <g key={tokens} className="token-grid">
              <line x1={LEFT_PX} x2={width} y1={scale.y(tokens)} y2={scale.y(tokens)} />
              <text x={LEFT_PX - 6} y={scale.y(tokens) + 4} textAnchor="end">
                {formatCount(tokens)}
              </text>
            </g>
          ))}
          <g opacity={tool === null ? 1 : 0.2}>
            {PARTS.map((part, index) => (
              <path key={part} data-kind={PART_LOOKS[part].kind} d={stacks[index]} />
            ))}
          </g>
          {tool !== null &&
            (['schemas', 'results'] as const).map((part) => (
              <path key={part} data-kind={PART_LOOKS[part].kind} d={shareOfTool(part)} />
            ))}
          <path
            className="token-reported"
            d={drawn.map(({ at }) => (reported[at] ? scale.tick(at, reported[at]) : '')).join('')}
          />
          {labelled.map(({ step, number, at }) => (
            <text key={step} x={scale.left(at + 0.5)} y={HEIGHT_PX - 6} textAnchor="middle">
              {number}
            </text>
          ))}
          <rect className="token-ahead" {...column(madeCount, calls.length - madeCount)} />
          {currentAt >= 0 && <rect className="token-current" rx={4} {...column(currentAt)} />}
        </svg>
      </div>
      <ul className="token-legend" aria-hidden>
        {PARTS.map((part) => (
          <li key={part} data-kind={PART_LOOKS[part].kind}>
            <i className="token-swatch" />
            {PART_LOOKS[part].label}
          </li>
        ))}
        {reported.some(Boolean) && (
          <li>
            <i className="token-dash" />
            Reported input
          </li>
        )}
      </ul>
    </>
  );
}

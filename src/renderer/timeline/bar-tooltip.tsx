import { Fragment } from 'react';
import { createPortal } from 'react-dom';
import type { Playhead } from '../../shared/trace/playhead.ts';
import { marksOf } from '../../shared/debug/change-words.ts';
import type { Nested } from '../playback/step-tree.ts';
import { titleOf } from '../playback/step-words.ts';
import { figuresOf } from './figures.ts';
import { barOf } from './phases.ts';
import type { TimeScale } from './time-scale.ts';

const OFFSET_PX = 14;
const WIDEST_PX = 320;

interface BarTooltipProps {
  row: Nested;
  scale: TimeScale;
  playhead: Playhead;
  pointer: { clientX: number; clientY: number };
}

export function BarTooltip({ row, scale, playhead, pointer }: BarTooltipProps) {
  const bar = barOf(row, playhead, scale.endMs);
  if (!bar) return null;
  const left = Math.min(pointer.clientX + OFFSET_PX, innerWidth - WIDEST_PX);
  const bottom = innerHeight - pointer.clientY + OFFSET_PX;
  return createPortal(
    <div role="tooltip" className="tooltip bar-tooltip" style={{ left, bottom }}>
      <strong>{titleOf(row, bar.state)}</strong>
      {marksOf(bar.state).map((mark) => (
        <p key={mark}>{mark}</p>
      ))}
      {row.step.kind === 'model' && <p className="faint">{row.step.label}</p>}
      <dl className="numeric">
        {figuresOf(bar, scale).map(([name, value]) => (
          <Fragment key={name}>
            <dt className="muted">{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </div>,
    document.body,
  );
}

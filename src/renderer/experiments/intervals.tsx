import { verdictOf, type Interval } from '../../shared/experiment/statistics.ts';
import { formatDifference, formatPoints, formatRate } from '../../shared/experiment/wording.ts';
import type { Tone } from '../ui/display.tsx';
import { VERDICTS } from './verdict-badge.tsx';
import './intervals.css';

const TICKS = [-1, -0.5, 0, 0.5, 1];

const percent = (fraction: number) => `${fraction * 100}%`;
const placeOfChange = (change: number) => (change + 1) / 2;

/** Each number is a fraction of the track's width. */
function Span({ value, low, high }: Interval) {
  return (
    <>
      <span className="interval-span" style={{ left: percent(low), right: percent(1 - high) }} />
      <span className="interval-point" style={{ left: percent(value) }} />
    </>
  );
}

interface RateBarProps {
  /** Null until a request is answered. */
  rate: Interval | null;
  tone?: Tone;
  /** Leaves the figures to screen readers, for a caller that shows them itself. */
  bare?: boolean;
}

/** A rate on a track from 0 to 100%, with its 95% Wilson interval. */
export function RateBar({ rate, tone = 'accent', bare = false }: RateBarProps) {
  return (
    <div className="rate-bar row" data-tone={tone}>
      <div className="interval-track spacer" title="The rate and its 95% Wilson interval">
        {rate && <Span {...rate} />}
      </div>
      <span className={bare ? 'visually-hidden' : 'rate-figure numeric'}>
        {rate ? formatRate(rate) : 'No answers'}
      </span>
    </div>
  );
}

interface DifferencePlotProps {
  difference: Interval | null;
  /** Takes the colour away, when a caveat makes the interval meaningless. */
  meaningless?: boolean;
}

/** The interval on a change in rate, from −100 to +100 points. It is clear when it misses zero. */
export function DifferencePlot({ difference, meaningless = false }: DifferencePlotProps) {
  return (
    <figure
      className="difference-plot"
      data-tone={meaningless ? 'neutral' : VERDICTS[verdictOf(difference)].tone}
      data-meaningless={meaningless}
      aria-label={difference ? `Difference: ${formatDifference(difference)}` : 'No difference yet'}
    >
      <div className="interval-track">
        <span className="difference-zero" />
        {difference && (
          <Span
            value={placeOfChange(difference.value)}
            low={placeOfChange(difference.low)}
            high={placeOfChange(difference.high)}
          />
        )}
      </div>
      <div className="difference-ticks numeric" aria-hidden>
        {TICKS.map((tick) => (
          <span key={tick}>{tick === 0 ? 'no change' : formatPoints(tick)}</span>
        ))}
      </div>
    </figure>
  );
}

import { markdownTable } from '../scripts/real-model/results.ts';
import { formatDuration } from '../src/shared/text.ts';
import type { PeerFigure, Row, Unit } from './section.ts';

const rounded = (value: number) =>
  value.toLocaleString('en-US', { maximumFractionDigits: value < 1 ? 2 : value < 100 ? 1 : 0 });

const FORMATS: Record<Unit, (value: number) => string> = {
  ms: formatDuration,
  bytes: (value) => `${rounded(value / 1e6)} MB`,
  count: rounded,
  fps: (value) => `${rounded(value)} frames/s`,
  times: (value) => `${rounded(value)}×`,
  percent: (value) => `${rounded(value)}%`,
};

export const formatFigure = (value: number, unit: Unit) => FORMATS[unit](value);

function peerCell({ value, isLowerBound, note }: PeerFigure, unit: Unit): string {
  if (value === null) return note ?? '';
  return `${isLowerBound ? 'over ' : ''}${formatFigure(value, unit)}${note ? ` (${note})` : ''}`;
}

/** The best peer's figure over Loopscope's. */
function leadOf({ value, peers = [] }: Row): { times: number; isLowerBound: boolean } | undefined {
  return peers
    .flatMap((peer) =>
      peer.value === null ? [] : { times: peer.value / value, isLowerBound: !!peer.isLowerBound },
    )
    .toSorted((a, b) => a.times - b.times)[0];
}

function targetOf({ unit, atMost, atLeast, timesBetter }: Row): string {
  return [
    timesBetter !== undefined && `${FORMATS.times(timesBetter)} better`,
    atMost !== undefined && `at most ${formatFigure(atMost, unit)}`,
    atLeast !== undefined && `at least ${formatFigure(atLeast, unit)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export const hasFailedPeer = ({ peers = [] }: Row) => peers.some(({ hasFailed }) => hasFailed);

/** Unknown where the peers' figures are too few to tell, and null where there is no target. */
export function resultOf(row: Row): 'met' | 'missed' | 'unknown' | null {
  const { value, atMost = Infinity, atLeast = -Infinity, timesBetter } = row;
  if (!targetOf(row)) return null;
  if (value > atMost || value < atLeast) return 'missed';
  if (timesBetter === undefined) return 'met';
  const lead = leadOf(row);
  if (!lead) return 'unknown';
  if (lead.times < timesBetter) return lead.isLowerBound ? 'unknown' : 'missed';
  return hasFailedPeer(row) ? 'unknown' : 'met';
}

/** Markdown, without the columns that no row fills. */
export function table(rows: readonly Row[]): string {
  const names = [...new Set(rows.flatMap(({ peers = [] }) => peers.map(({ name }) => name)))];
  const lines = rows.map((row): Record<string, string> => {
    if (!Number.isFinite(row.value)) throw new Error(`"${row.measure}" has no figure.`);
    const lead = leadOf(row);
    const peers = names.map((name) => {
      const peer = row.peers?.find((each) => each.name === name);
      return [name, peer ? peerCell(peer, row.unit) : ''];
    });
    return {
      Measure: row.measure,
      Loopscope: formatFigure(row.value, row.unit),
      ...Object.fromEntries(peers),
      Lead: lead ? `${lead.isLowerBound ? 'over ' : ''}${FORMATS.times(lead.times)}` : '',
      Target: targetOf(row),
      Result: resultOf(row) ?? '',
    };
  });
  const isUsed = ([heading]: [string, string]) => lines.some((line) => line[heading]);
  return markdownTable(
    lines.map((line) => Object.fromEntries(Object.entries(line).filter(isUsed))),
  );
}

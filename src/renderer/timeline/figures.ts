import { formatDuration } from '../../shared/text.ts';
import { isOpen } from '../../shared/trace/step.ts';
import type { Bar } from './phases.ts';
import type { TimeScale } from './time-scale.ts';

type Figure = [name: string, value: string];

function exact(ms: number): string {
  if (ms >= 60_000) return formatDuration(ms);
  return `${ms.toLocaleString('en-US', { maximumFractionDigits: 1 })} ms`;
}

/** The exact figures behind a bar. */
export function figuresOf({ state, phases, fromMs, toMs }: Bar, scale: TimeScale): Figure[] {
  const { kind, activeAt, usage, retries, progress } = state;
  const figures: Figure[] = [['Start', exact(scale.elapsedAt(fromMs))]];
  if (kind === 'user') return figures;
  if (isOpen(state)) figures.push(['So far', exact(toMs - fromMs)]);
  else figures.push(['Duration', state.endedAt === null ? 'Unknown' : exact(toMs - fromMs)]);

  const held = kind === 'tool' && phases.find((phase) => phase.kind === 'approval');
  if (held) figures.push(['Wait for approval', exact(held.toMs - held.fromMs)]);
  const paused = kind === 'tool' && phases.find((phase) => phase.kind === 'pause');
  if (paused) figures.push(['Paused', exact(paused.toMs - paused.fromMs)]);
  if ((held || paused) && activeAt !== null) figures.push(['Work', exact(toMs - activeAt)]);
  if (kind === 'model' && activeAt !== null) {
    figures.push(['First token', exact(activeAt - fromMs)], ['Streaming', exact(toMs - activeAt)]);
  }
  retries.forEach(({ reason, waitMs }, index) => {
    figures.push([`Retry ${index + 1}`, `${reason} (wait ${exact(waitMs)})`]);
  });
  const fraction = progress.at(-1)?.fraction ?? null;
  if (fraction !== null) figures.push(['Progress', `${Math.round(fraction * 100)}%`]);
  if (usage) {
    const count = (tokens: number) =>
      `${usage.estimated ? '≈' : ''}${tokens.toLocaleString('en-US')}`;
    figures.push(['Tokens', `${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out`]);
  }
  return figures;
}

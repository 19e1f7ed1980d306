import { useEffect, useEffectEvent, useRef } from 'react';
import { create } from 'zustand';
import type { Step } from '../../shared/trace/step.ts';
import { useCommands } from '../commands/use-commands.ts';
import { selectStep, useView } from '../state/view.ts';
import type { TimeScale } from '../timeline/time-scale.ts';
import { momentAfter, momentAt, momentBefore, type Moment } from './moments.ts';
import { clamp } from './numbers.ts';
import { indexOfRow, rowOf, type Nested } from './step-tree.ts';

/** A hidden tab draws no frames, and should not come back to a finished playback. */
const LONGEST_FRAME_MS = 250;
/** Nobody can read steps that pass faster, and each selection loads its details. */
const SHORTEST_SELECTION_MS = 250;

export const usePlayback = create(() => ({ playing: false, speed: 1 }));

const pause = () => usePlayback.setState({ playing: false });

export interface Player {
  toggle(): void;
  /** Pauses at this time, and selects the step that changed last. */
  seek(atMs: number): void;
  stepBack(): void;
  stepForward(): void;
  toStart(): void;
  toLatest(): void;
}

interface Recording {
  steps: readonly Step[];
  rows: readonly Nested[];
  moments: readonly Moment[];
  scale: TimeScale;
}

function walk({ steps, rows }: Recording, by: 1 | -1): void {
  const index = indexOfRow(rows, rowOf(steps, useView.getState().step));
  const next = index < 0 ? rows.at(by > 0 ? 0 : -1) : rows[index + by];
  if (!next) return;
  pause();
  selectStep(next.step.id);
}

/** Moves the playhead, by the clock while playing and by the playback keys. */
export function usePlayer(recording: Recording): Player {
  const { moments, scale } = recording;
  const playing = usePlayback((state) => state.playing);
  const position = () =>
    clamp(useView.getState().playhead ?? scale.endMs, scale.startMs, scale.endMs);

  function moveTo(atMs: number, moment: Moment | undefined): void {
    const playhead = atMs >= scale.endMs ? null : Math.max(atMs, scale.startMs);
    useView.setState(moment ? { playhead, step: moment.step } : { playhead });
  }

  /** The moment that playback has passed and not yet selected, and how long ago it last selected. */
  const selection = useRef<{ owed?: Moment | undefined; ageMs: number }>({ ageMs: 0 });

  function seek(atMs: number): void {
    pause();
    moveTo(atMs, momentAt(moments, Math.max(atMs, scale.startMs)));
  }

  const advance = useEffectEvent((frameMs: number) => {
    const fromMs = position();
    const toMs = scale.advance(fromMs, frameMs * usePlayback.getState().speed);
    const moment = momentAt(moments, toMs);
    // Between moments the selection is the user's to change.
    const owed = moment === momentAt(moments, fromMs) ? selection.current.owed : moment;
    const ageMs = selection.current.ageMs + frameMs;
    const selects = owed !== undefined && (ageMs >= SHORTEST_SELECTION_MS || toMs >= scale.endMs);
    selection.current = selects ? { ageMs: 0 } : { owed, ageMs };
    moveTo(toMs, selects ? owed : undefined);
    if (toMs >= scale.endMs) pause();
  });

  useEffect(() => {
    if (!playing) return undefined;
    selection.current = { ageMs: SHORTEST_SELECTION_MS };
    let previousMs = performance.now();
    let frame = requestAnimationFrame(function onFrame(nowMs) {
      frame = requestAnimationFrame(onFrame);
      if (usePlayback.getState().playing) advance(clamp(nowMs - previousMs, 0, LONGEST_FRAME_MS));
      previousMs = nowMs;
    });
    return () => cancelAnimationFrame(frame);
  }, [playing]);
  useEffect(() => pause, []);

  const player: Player = {
    seek,
    toggle() {
      if (usePlayback.getState().playing) {
        pause();
        return moveTo(position(), selection.current.owed);
      }
      if (position() >= scale.endMs) seek(scale.startMs);
      usePlayback.setState({ playing: scale.endMs > scale.startMs });
    },
    stepBack: () => seek(momentBefore(moments, position())?.atMs ?? scale.startMs),
    stepForward: () => seek(momentAfter(moments, position())?.atMs ?? scale.endMs),
    toStart: () => seek(scale.startMs),
    toLatest: () => seek(scale.endMs),
  };

  useCommands({
    'playback.toggle': player.toggle,
    'playback.back': player.stepBack,
    'playback.forward': player.stepForward,
    'playback.start': player.toStart,
    'playback.end': player.toLatest,
    'step.previous': () => walk(recording, -1),
    'step.next': () => walk(recording, 1),
  });
  return player;
}

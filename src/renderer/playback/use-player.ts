import { useEffect, useEffectEvent, useRef } from 'react';
import { create } from 'zustand';
import type { Step } from '../../shared/trace/step.ts';
import { useCommands } from '../commands/use-commands.ts';
import { selectStep, useView } from '../state/view.ts';
import type { TimeScale } from '../timeline/time-scale.ts';
import { countMoments, momentAfter, momentAt, momentBefore, type Moment } from './moments.ts';
import { clamp } from './numbers.ts';
import { indexOfRow, rowOf, type Nested } from './step-tree.ts';

/** A hidden tab draws no frames, and should not come back to a finished playback. */
const LONGEST_FRAME_MS = 250;
/** Nobody can read steps that pass faster, and each selection loads its details. */
const SHORTEST_SELECTION_MS = 250;
/** Where that many moments or more pass meanwhile, the selection only shows where playback is. */
const CROWDED = { moments: 6, selectionMs: 1000 };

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

  /** Since playback last selected a step: how long ago that was, and the moments passed. */
  const lag = useRef({ ms: 0, moments: 0 });
  const owedAt = (atMs: number) => (lag.current.moments > 0 ? momentAt(moments, atMs) : undefined);

  function seek(atMs: number): void {
    pause();
    moveTo(atMs, momentAt(moments, Math.max(atMs, scale.startMs)));
  }

  const advance = useEffectEvent((frameMs: number) => {
    const fromMs = position();
    const toMs = scale.advance(fromMs, frameMs * usePlayback.getState().speed);
    const behind = lag.current;
    behind.ms += frameMs;
    behind.moments += countMoments(moments, toMs) - countMoments(moments, fromMs);
    const waitMs = behind.moments >= CROWDED.moments ? CROWDED.selectionMs : SHORTEST_SELECTION_MS;
    // Between moments the selection is the user's to change.
    const moment = behind.ms >= waitMs || toMs >= scale.endMs ? owedAt(toMs) : undefined;
    if (moment) lag.current = { ms: 0, moments: 0 };
    moveTo(toMs, moment);
    if (toMs >= scale.endMs) pause();
  });

  useEffect(() => {
    if (!playing) return undefined;
    lag.current = { ms: 0, moments: 0 };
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
        return moveTo(position(), owedAt(position()));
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

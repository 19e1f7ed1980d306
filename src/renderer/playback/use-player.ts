import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import { useCommands } from '../commands/use-commands.ts';
import { selectStep, useView } from '../state/view.ts';
import type { TimeScale } from '../timeline/time-scale.ts';
import { momentAfter, momentAt, momentBefore, type Moment } from './moments.ts';
import { clamp } from './numbers.ts';
import type { Nested } from './step-tree.ts';

/** A hidden tab draws no frames, and should not come back to a finished playback. */
const LONGEST_FRAME_MS = 250;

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
  rows: readonly Nested[];
  moments: readonly Moment[];
  scale: TimeScale;
}

function walk(rows: readonly Nested[], by: 1 | -1): void {
  const { step: selected } = useView.getState();
  const index = rows.findIndex(({ step }) => step.id === selected);
  const next = index < 0 ? rows.at(by > 0 ? 0 : -1) : rows[index + by];
  if (!next) return;
  pause();
  selectStep(next.step.id);
}

/** Moves the playhead, by the clock while playing and by the playback keys. */
export function usePlayer({ rows, moments, scale }: Recording): Player {
  const playing = usePlayback((state) => state.playing);
  const position = () =>
    clamp(useView.getState().playhead ?? scale.endMs, scale.startMs, scale.endMs);

  function moveTo(atMs: number, moment: Moment | undefined): void {
    const playhead = atMs >= scale.endMs ? null : Math.max(atMs, scale.startMs);
    useView.setState(moment ? { playhead, step: moment.step } : { playhead });
  }

  function seek(atMs: number): void {
    pause();
    moveTo(atMs, momentAt(moments, Math.max(atMs, scale.startMs)));
  }

  const advance = useEffectEvent((frameMs: number) => {
    const fromMs = position();
    const toMs = scale.advance(fromMs, frameMs * usePlayback.getState().speed);
    const moment = momentAt(moments, toMs);
    // Between moments the selection is the user's to change.
    moveTo(toMs, moment === momentAt(moments, fromMs) ? undefined : moment);
    if (toMs >= scale.endMs) pause();
  });

  useEffect(() => {
    if (!playing) return undefined;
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
      if (usePlayback.getState().playing) return pause();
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
    'step.previous': () => walk(rows, -1),
    'step.next': () => walk(rows, 1),
  });
  return player;
}

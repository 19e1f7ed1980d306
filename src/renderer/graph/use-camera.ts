import { useReactFlow, type Viewport } from '@xyflow/react';
import { useEffect, useEffectEvent, useRef } from 'react';
import { usePlayback } from '../playback/use-player.ts';
import type { Size } from '../playback/use-size.ts';
import { useView } from '../state/view.ts';
import { frame, isInView, reveal } from './camera.ts';
import type { Layout, Placed } from './layout.ts';

const GLIDE_MS = 220;
const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

interface Subject {
  layout: Layout;
  pane: Size;
  live: boolean;
  selected: Placed | undefined;
}

export function firstViewport({ layout, pane, live, selected }: Subject): Viewport {
  const from = { x: 0, y: pane.height, zoom: 1 };
  const framed = frame({ pane, graphHeight: layout.height, from, fit: 'readable', growing: live });
  const target = selected ?? (live ? layout.nodes.at(-1) : undefined);
  return target ? reveal(framed, pane, target, layout.height) : framed;
}

/** Frames the graph until the user moves it, and follows the action while the user is with it. */
export function useCamera({ layout, pane, live, selected }: Subject, justGrew: () => boolean) {
  const flow = useReactFlow();
  const fit = useRef<'readable' | 'whole' | null>('readable');
  const following = useRef(true);
  /** Where the latest glide ends, for a move that begins before it has. */
  const heading = useRef<Viewport>(null);
  const playing = usePlayback((state) => state.playing);

  function show(target: Placed | undefined): void {
    const from = heading.current ?? flow.getViewport();
    const framing = { pane, graphHeight: layout.height, from, growing: live };
    const framed = fit.current ? frame({ ...framing, fit: fit.current }) : from;
    const to = target ? reveal(framed, pane, target, layout.height) : framed;
    if (to.x === from.x && to.y === from.y && to.zoom === from.zoom) return;
    heading.current = to;
    const isNear = Math.abs(to.y - flow.getViewport().y) < 2 * pane.height;
    const duration = isNear && !reducedMotion.matches ? GLIDE_MS : 0;
    // Easing in would stall a glide that playback keeps restarting.
    const ease = (part: number) => 1 - (1 - part) ** 3;
    void flow.setViewport(to, { duration, ease, interpolate: 'linear' });
  }

  const newest = useRef(layout.nodes.at(-1));
  const onGrowth = useEffectEvent(() => {
    const last = layout.nodes.at(-1);
    const grew = last?.y !== newest.current?.y || last?.height !== newest.current?.height;
    newest.current = last;
    const atLatest = useView.getState().playhead === null;
    show(grew && atLatest && following.current ? last : undefined);
  });
  useEffect(() => onGrowth(), [layout, live]);

  const onSelection = useEffectEvent(() => {
    if ((playing || justGrew()) && !following.current) return;
    show(selected);
    if (justGrew()) return;
    const last = layout.nodes.at(-1);
    const viewport = heading.current ?? flow.getViewport();
    following.current = playing || !last || isInView(viewport, pane, last);
  });
  useEffect(() => {
    if (playing) following.current = true;
  }, [playing]);
  useEffect(() => onSelection(), [selected?.row.step.id]);

  const onResize = useEffectEvent(() => {
    const watched = live && following.current ? layout.nodes.at(-1) : selected;
    show(fit.current ? watched : undefined);
  });
  useEffect(() => onResize(), [pane]);

  function release(): void {
    fit.current = null;
    heading.current = null;
  }

  return {
    /** React Flow gives no event for a move that was not the user's. */
    onMove(event: unknown, viewport: Viewport): void {
      if (!event) return;
      release();
      const last = layout.nodes.at(-1);
      following.current = !playing && last !== undefined && isInView(viewport, pane, last);
    },
    zoomIn(): void {
      release();
      void flow.zoomIn();
    },
    zoomOut(): void {
      release();
      void flow.zoomOut();
    },
    fitWhole(): void {
      fit.current = 'whole';
      following.current = true;
      show(undefined);
    },
    show,
  };
}

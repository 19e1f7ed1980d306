import { X } from 'lucide-react';
import { useEffect, useRef, useState, type RefObject } from 'react';
import { CommandButton } from '../commands/command-button.tsx';
import { useCommands } from '../commands/use-commands.ts';
import { useAction } from '../data/use-action.ts';
import { Button } from '../ui/button.tsx';
import { placeCard, type Box } from './placement.ts';
import type { Stop } from './stops.ts';
import { endTour, nextStop, previousStop, startTour, useTour, type Tour } from './tour-state.ts';
import './tour.css';

function visibleBox(selector: string): Box | null {
  const found = document.querySelector(selector)?.getBoundingClientRect();
  if (!found) return null;
  const top = Math.max(0, found.top);
  const height = Math.min(innerHeight, found.bottom) - top;
  return height > 0 ? { left: found.left, top, width: found.width, height } : null;
}

/** Measured on every frame, since a target can load late, scroll or be resized. */
function useLayout({ target, side }: Stop, card: RefObject<HTMLElement | null>) {
  const [layout, setLayout] = useState<{ ring: Box | null; card: Pick<Box, 'left' | 'top'> }>();
  useEffect(() => {
    let last = '';
    let frame = requestAnimationFrame(function measure() {
      frame = requestAnimationFrame(measure);
      if (!card.current) return;
      const ring = visibleBox(target);
      const window = { width: innerWidth, height: innerHeight };
      const next = {
        ring,
        card: placeCard(ring, side, card.current.getBoundingClientRect(), window),
      };
      if (JSON.stringify(next) !== last) setLayout(next);
      last = JSON.stringify(next);
    });
    return () => cancelAnimationFrame(frame);
  }, [target, side, card]);
  return layout;
}

function Words({ text }: { text: string }) {
  return text
    .split('`')
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

function Card({ tour, stop }: { tour: Tour; stop: Stop }) {
  const { index, stops } = tour;
  const card = useRef<HTMLElement>(null);
  const mainButton = useRef<HTMLButtonElement>(null);
  const layout = useLayout(stop, card);
  useCommands({
    'tour.next': () => nextStop(tour),
    'tour.back': () => index > 0 && previousStop(tour),
    'tour.end': endTour,
  });
  useEffect(() => mainButton.current?.focus(), [stop]);
  return (
    <>
      {layout?.ring && <div className="tour-ring" style={layout.ring} />}
      <section ref={card} className="tour-card stack" aria-label="Tour" style={layout?.card}>
        <div className="stack" aria-live="polite" aria-atomic>
          <header className="row">
            <h2>{stop.title}</h2>
            <span className="faint numeric">
              {index + 1} of {stops.length}
            </span>
          </header>
          <p>
            <Words text={stop.text} />
          </p>
        </div>
        <footer className="row">
          <span className="tour-keys spacer" aria-hidden>
            <kbd>←</kbd> <kbd>→</kbd>
          </span>
          {index > 0 && <Button onClick={() => previousStop(tour)}>Previous</Button>}
          <Button ref={mainButton} variant="primary" onClick={() => nextStop(tour)}>
            {stop.action ?? 'Next'}
          </Button>
        </footer>
        <CommandButton id="tour.end" icon={X} />
      </section>
    </>
  );
}

/** Plays a recording in the real panes, which stay usable throughout. */
export function TourGuide() {
  const { tour } = useTour();
  const start = useAction(startTour);
  useCommands({ 'tour.start': () => start.mutate() });
  const stop = tour?.stops[tour.index];
  return tour && stop && <Card tour={tour} stop={stop} />;
}

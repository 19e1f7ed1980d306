import { MoveHorizontal, ZoomIn, ZoomOut } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../shared/text.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { useCommands } from '../commands/use-commands.ts';
import { momentsOf } from '../playback/moments.ts';
import { clamp } from '../playback/numbers.ts';
import { PlaybackBar } from '../playback/playback-bar.tsx';
import { canFold, toggleFold, useRows } from '../playback/nesting.ts';
import { indexOfRow, rowOf } from '../playback/step-tree.ts';
import { useJustGrew } from '../playback/use-just-grew.ts';
import { usePlayer } from '../playback/use-player.ts';
import { useSize } from '../playback/use-size.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { IconButton } from '../ui/button.tsx';
import { AXIS_HEIGHT_PX } from './paint.ts';
import { StepList } from './step-list.tsx';
import { useTimeScale } from './use-time-scale.ts';
import { useZoom } from './use-zoom.ts';
import { Waterfall } from './waterfall.tsx';
import './timeline-pane.css';

export function TimelinePane({ trace, steps }: PaneProps) {
  const rows = useRows(trace.id, steps);
  useCommands({
    'step.fold'() {
      const row = rows[indexOfRow(rows, rowOf(steps, useView.getState().step))];
      if (row && canFold(row)) toggleFold(trace.id, row);
    },
  });
  const moments = momentsOf(steps);
  const scale = useTimeScale({ trace, steps }, moments);
  const player = usePlayer({ steps, rows, moments, scale });

  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const { width, height } = useSize(scroller);
  const listPx = Math.round(clamp(width * 0.32, 120, 300));
  const justGrew = useJustGrew({ trace, steps });
  const zoom = useZoom(steps, scale, Math.max(0, width - listPx), justGrew);

  return (
    <section className="timeline-pane" aria-label="Timeline">
      <PlaybackBar player={player} scale={scale} live={isLive(trace)}>
        <IconButton
          icon={ZoomOut}
          label="Zoom timeline out"
          shortcut="S"
          disabled={!zoom.isZoomed}
          onClick={zoom.zoomOut}
        />
        <IconButton icon={ZoomIn} label="Zoom timeline in" shortcut="W" onClick={zoom.zoomIn} />
        <IconButton
          icon={MoveHorizontal}
          label="Fit timeline"
          shortcut="0"
          disabled={!zoom.isZoomed}
          onClick={zoom.fitAll}
        />
      </PlaybackBar>
      <div className="timeline-scroller" ref={setScroller}>
        {scroller && width > 0 && (
          <div style={{ gridTemplateColumns: `${listPx}px 1fr` }}>
            <header className="faint" style={{ height: AXIS_HEIGHT_PX }}>
              {plural(steps.length, 'step')}
            </header>
            <StepList
              traceId={trace.id}
              rows={rows}
              scroller={scroller}
              steps={steps}
              justGrew={justGrew}
              onFit={zoom.fit}
            />
            <Waterfall
              steps={steps}
              rows={rows}
              view={zoom.view}
              heightPx={height}
              scroller={scroller}
              onZoom={zoom.change}
              onSeek={player.seek}
              onFit={zoom.fit}
            />
          </div>
        )}
      </div>
    </section>
  );
}

import { ReactFlow, ReactFlowProvider, useViewportStore, ViewportPortal } from '@xyflow/react';
import { Maximize, Minus, Plus, Workflow } from 'lucide-react';
import { useMemo, useState } from 'react';
import { stepAt } from '../../shared/trace/playhead.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { useLatestOf } from '../content/at-playhead.ts';
import { Branches } from '../debug/branches.tsx';
import { useRemembered } from '../inspector/preferences.ts';
import { countLeading } from '../playback/numbers.ts';
import { useRows } from '../playback/nesting.ts';
import { rowOf } from '../playback/step-tree.ts';
import { useJustGrew } from '../playback/use-just-grew.ts';
import { useSize, type Size } from '../playback/use-size.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { IconButton } from '../ui/button.tsx';
import { EmptyState } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { MAX_ZOOM, MIN_ZOOM } from './camera.ts';
import { EDGE_TYPES, NODE_TYPES, toEdge, toNode, VIEW_ONLY } from './elements.tsx';
import { GRAPH_WIDTH, layOut, linksOf, type Layout } from './layout.ts';
import { ShapeGraph } from './shape-graph.tsx';
import { hasNodeSpans, type ShapeLevel } from './shape.ts';
import { firstViewport, useCamera } from './use-camera.ts';
import { useIsMoving } from './use-is-moving.ts';
import '@xyflow/react/base.css';
import './graph-pane.css';
import './step-node.css';

/** Nodes are mounted in bands of this height, so most frames of a pan change none. */
const BAND_HEIGHT = 200;

/** The nodes on screen, and a band more each way. */
function useNodesInView({ nodes }: Layout, pane: Size) {
  const bandAt = ([, y, zoom]: number[], screenPx: number) =>
    Math.floor((screenPx - y!) / zoom! / BAND_HEIGHT);
  const first = useViewportStore(({ transform }) => bandAt(transform, 0) - 1);
  const end = useViewportStore(({ transform }) => bandAt(transform, pane.height) + 2);
  return useMemo(() => {
    const above = (band: number) => countLeading(nodes, ({ y }) => y < band * BAND_HEIGHT);
    return nodes.slice(above(first), above(end));
  }, [nodes, first, end]);
}

function useEdges(inView: Layout['nodes']) {
  const links = useMemo(() => inView.flatMap(linksOf), [inView]);
  const playhead = useLatestOf(
    useMemo(() => links.map(({ target }) => target.step.startedAt), [links]),
  );
  return useMemo(
    () =>
      links
        .map((link) => toEdge(link, stepAt(link.target.step, playhead) !== null))
        // Edges share their way, and one that has been travelled belongs on top.
        .sort((a, b) => Number(a.data?.reached) - Number(b.data?.reached)),
    [links, playhead],
  );
}

function framesAround({ frames }: Layout, inView: Layout['nodes']) {
  const [top = 0, bottom = 0] = [inView[0]?.y, inView.at(-1)?.y];
  return frames.filter(({ y, height }) => y <= bottom && y + height >= top);
}

function Graph({ trace, steps, pane }: PaneProps & { pane: Size }) {
  const rows = useRows(trace.id, steps);
  const layout = useMemo(() => layOut(rows), [rows]);
  const selected = useView(({ step }) => layout.byOrder[rowOf(steps, step)?.order ?? -1]);
  const subject = { layout, pane, live: isLive(trace), selected };
  const [defaultViewport] = useState(() => firstViewport(subject));
  const camera = useCamera(subject, useJustGrew({ trace, steps }));

  const inView = useNodesInView(layout, pane);
  const tabStop = selected ?? layout.nodes[0];
  const nodes = useMemo(() => {
    const ends = inView.flatMap(({ lead, next }) => [lead, next]);
    return [...new Set([...inView, tabStop, ...ends])]
      .filter((placed) => placed !== undefined && placed !== null)
      .sort((a, b) => a.row.step.firstSeq - b.row.step.firstSeq)
      .map((placed) => toNode({ traceId: trace.id, placed, isTabStop: placed === tabStop }));
  }, [inView, tabStop, trace.id]);
  const edges = useEdges(inView);
  const [isMoving, noteMove] = useIsMoving();

  return (
    <>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        defaultViewport={defaultViewport}
        minZoom={MIN_ZOOM}
        maxZoom={MAX_ZOOM}
        translateExtent={[
          [-pane.width / MIN_ZOOM, -pane.height / MIN_ZOOM],
          [GRAPH_WIDTH + pane.width / MIN_ZOOM, layout.height + pane.height / MIN_ZOOM],
        ]}
        className={isMoving ? 'moving' : ''}
        onMove={(event, viewport) => {
          noteMove();
          camera.onMove(event, viewport);
        }}
        // One notch of a wheel is reported as a start and no move.
        onMoveStart={(event, viewport) => event?.type === 'wheel' && camera.onMove(event, viewport)}
        onFocus={({ target }) => target.matches('.step-node:focus-visible') && camera.show(tabStop)}
        {...VIEW_ONLY}
      >
        <ViewportPortal>
          {framesAround(layout, inView).map(({ x: left, y: top, width, height }) => (
            <div key={top} className="agent-frame" style={{ left, top, width, height }} />
          ))}
        </ViewportPortal>
      </ReactFlow>
      <div className="graph-controls">
        <IconButton icon={Plus} label="Zoom graph in" onClick={camera.zoomIn} />
        <IconButton icon={Minus} label="Zoom graph out" onClick={camera.zoomOut} />
        <IconButton icon={Maximize} label="Fit graph" onClick={camera.fitWhole} />
      </div>
    </>
  );
}

export function GraphPane({ trace, steps }: PaneProps) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const pane = useSize(element);
  const hasSpans = useMemo(() => hasNodeSpans(steps), [steps]);
  const mode = useRemembered<'steps' | ShapeLevel>('graph', [
    { value: 'steps', label: 'Steps' },
    { value: 'calls', label: 'By name' },
    ...(hasSpans ? [{ value: 'spans', label: 'By span' } as const] : []),
  ]);
  return (
    <section className="graph-pane" aria-label="Graph">
      {steps.length > 0 && (
        <div className="graph-bar">
          <Segmented label="Graph view" {...mode} />
        </div>
      )}
      <div className="graph-canvas" ref={setElement}>
        {steps.length === 0 && <EmptyState icon={Workflow} title="No steps yet" />}
        {steps.length > 0 && mode.value !== 'steps' && (
          <ShapeGraph steps={steps} level={mode.value} />
        )}
        {steps.length > 0 && mode.value === 'steps' && pane.height > 0 && (
          <ReactFlowProvider>
            <Branches trace={trace} steps={steps}>
              <Graph trace={trace} steps={steps} pane={pane} />
            </Branches>
          </ReactFlowProvider>
        )}
      </div>
    </section>
  );
}

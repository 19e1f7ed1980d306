import { Graph, layout } from '@dagrejs/dagre';
import { Handle, Position, ReactFlow } from '@xyflow/react';
import type { Edge, EdgeProps, Node, NodeProps } from '@xyflow/react';
import { Workflow } from 'lucide-react';
import { useMemo } from 'react';
import { formatCount, formatDuration, plural } from '../../shared/text.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useStepsAt } from '../content/at-playhead.ts';
import { selectStep, useView } from '../state/view.ts';
import { Badge, EmptyState } from '../ui/display.tsx';
import { KindIcon } from '../ui/step-icons.tsx';
import { HANDLES, VIEW_ONLY } from './elements.tsx';
import type { Point } from './layout.ts';
import { linkPath } from './link-path.ts';
import { shapeOf, type Shape, type ShapeEdge, type ShapeLevel, type ShapeNode } from './shape.ts';
import './shape-graph.css';

/** The layout's cost grows fast, and a picture of more names than this shows no shape. */
const MAX_NAMES = 120;
const CARD = { width: 184, height: 44 };
const TERMINAL = { width: 56, height: 22 };
const LABEL = { width: 28, height: 16 };

type MergedNode = Node<{ merged: ShapeNode; leadsTo: string }, 'merged'>;
type CountedEdge = Edge<{ edge: ShapeEdge; points: Point[]; label: Point }, 'counted'>;

function MergedView({ data: { merged, leadsTo } }: NodeProps<MergedNode>) {
  const { name, kind, steps, failures, totalMs } = merged;
  const selected = useView((view) => view.step);
  const index = useMemo(() => steps.findIndex(({ id }) => id === selected), [steps, selected]);
  const times = plural(steps.length, 'time');
  const place = index < 0 ? times : `${index + 1} of ${steps.length}`;
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      {kind === null ? (
        <span className="shape-terminal">{name}</span>
      ) : (
        <button
          type="button"
          className="step-node"
          data-kind={kind}
          aria-label={`${name}, ${times}, then ${leadsTo}`}
          aria-current={index >= 0}
          title={steps.length > 1 ? 'Each click selects its next step' : undefined}
          onClick={() => selectStep(steps[(index + 1) % steps.length]?.id ?? null)}
        >
          <KindIcon kind={kind} />
          <span className="node-lines">
            <span className="node-title truncate">{name}</span>
            <span className="node-detail truncate numeric">
              {totalMs === null ? place : `${place} · ${formatDuration(totalMs)}`}
            </span>
          </span>
          {failures > 0 && <Badge tone="failure">{failures} failed</Badge>}
        </button>
      )}
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  );
}

function CountedView({ data }: EdgeProps<CountedEdge>) {
  if (!data) return null;
  const { edge, points, label } = data;
  const [[fromX, fromY] = label, [x, y] = label] = points.slice(-2);
  const degrees = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return (
    <>
      <g className="graph-link">
        <path d={linkPath(points)} />
        <path d="M0,0 l-6,-3.5 v7 z" transform={`translate(${x},${y}) rotate(${degrees})`} />
      </g>
      <text className="shape-count numeric" x={label[0]} y={label[1]}>
        {formatCount(edge.count)}
      </text>
    </>
  );
}

const NODE_TYPES = { merged: MergedView };
const EDGE_TYPES = { counted: CountedView };

function place({ nodes, edges }: Shape): { nodes: MergedNode[]; edges: CountedEdge[] } {
  const graph = new Graph().setGraph({ nodesep: 28, ranksep: 36, edgesep: 28 });
  const sizeOf = ({ kind }: ShapeNode) => (kind === null ? TERMINAL : CARD);
  for (const node of nodes) graph.setNode(node.id, { ...sizeOf(node) });
  for (const { source, target } of edges)
    graph.setEdge(source, target, { ...LABEL, labelpos: 'c' });
  layout(graph);
  const names = new Map(nodes.map(({ id, name }) => [id, name]));
  return {
    nodes: nodes.map((merged) => {
      const [{ x, y }, size] = [graph.node(merged.id), sizeOf(merged)];
      const leadsTo = edges
        .filter(({ source }) => source === merged.id)
        .map(({ target, count }) => `${names.get(target)} ${plural(count, 'time')}`)
        .join(', ');
      const position = { x: x - size.width / 2, y: y - size.height / 2 };
      const box = { position, ...size, measured: size, handles: HANDLES };
      return { id: merged.id, type: 'merged', ...box, data: { merged, leadsTo } };
    }),
    edges: edges.map((edge) => {
      const { source, target } = edge;
      const route: { x: number; y: number; points: { x: number; y: number }[] } = graph.edge(
        source,
        target,
      );
      const points = route.points.map(({ x, y }): Point => [x, y]);
      const data: CountedEdge['data'] = { edge, points, label: [route.x, route.y] };
      const id = JSON.stringify([source, target]);
      return { id, type: 'counted', source, target, domAttributes: { 'aria-hidden': true }, data };
    }),
  };
}

/** The run with its steps merged by name, as far as the playhead. */
export function ShapeGraph({ steps, level }: { steps: readonly Step[]; level: ShapeLevel }) {
  const begun = useStepsAt(steps);
  const shape = useMemo(() => shapeOf(begun, level), [begun, level]);
  const placed = useMemo(() => (shape.nodes.length > MAX_NAMES ? null : place(shape)), [shape]);
  if (!placed) {
    return (
      <EmptyState icon={Workflow} title="Too many names to merge">
        This view draws up to {MAX_NAMES} different names, and the trace has{' '}
        {shape.nodes.length - 2}.
      </EmptyState>
    );
  }
  return (
    <ReactFlow
      key={`${level} ${placed.nodes.length}`}
      {...placed}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      fitView
      fitViewOptions={{ maxZoom: 1.1, padding: 0.12 }}
      minZoom={0.2}
      {...VIEW_ONLY}
    />
  );
}

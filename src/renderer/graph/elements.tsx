import { Handle, Position } from '@xyflow/react';
import type { Edge, EdgeProps, Node, NodeProps } from '@xyflow/react';
import { memo, useEffect, useRef } from 'react';
import { BranchLinks, useIsInherited } from '../debug/branches.tsx';
import { FoldButton } from '../playback/fold-button.tsx';
import { isAnswer } from '../playback/step-tree.ts';
import { accessibleName } from '../playback/step-words.ts';
import { useRowState } from '../playback/use-row-state.ts';
import { hoverStep, selectStep, useView } from '../state/view.ts';
import { UNDECIDED_SIZE, type Link, type Placed, type Point } from './layout.ts';
import { arrowPath, linkPath } from './link-path.ts';
import { Card, Gate } from './step-card.tsx';

type StepData = { traceId: string; placed: Placed; isTabStop: boolean };
type StepNode = Node<StepData, 'step'>;
type LinkEdge = Edge<{ link: Link; reached: boolean }, 'link'>;

const StepButton = memo(function StepButton({ traceId, placed, isTabStop }: StepData) {
  const { row, shape } = placed;
  const { id } = row.step;
  const button = useRef<HTMLButtonElement>(null);
  const selected = useView((view) => view.step === id);
  const hovered = useView((view) => view.hovered === id);
  const state = useRowState(row);
  const isUndecided = isAnswer(row) && state?.decision !== 'final';
  const isInherited = useIsInherited(row.step);

  useEffect(() => {
    const focusIsOnNode = document.activeElement?.matches('.step-node');
    if (selected && focusIsOnNode) button.current?.focus({ preventScroll: true });
  }, [selected]);

  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <button
        ref={button}
        type="button"
        className="step-node"
        aria-current={selected}
        tabIndex={isTabStop ? 0 : -1}
        data-shortcuts
        data-kind={row.step.kind}
        data-shape={isAnswer(row) && !isUndecided ? 'answer' : shape}
        data-status={state?.status ?? 'future'}
        data-inherited={isInherited || undefined}
        data-hovered={hovered || undefined}
        style={isUndecided ? UNDECIDED_SIZE : undefined}
        onClick={() => selectStep(id)}
        onPointerEnter={() => hoverStep(id)}
        onPointerLeave={() => hoverStep(null)}
      >
        {/* The card is clipped and uses icons, so a screen reader gets it in words. */}
        <span className="visually-hidden">
          {accessibleName(row, state) + (isInherited ? ', from the parent' : '')}
        </span>
        <span className="node-face" aria-hidden>
          {shape === 'gate' ? (
            <Gate kind={row.step.kind} state={state} />
          ) : (
            <Card traceId={traceId} row={row} state={state} />
          )}
        </span>
      </button>
      <FoldButton traceId={traceId} row={row} />
      <BranchLinks step={id} />
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </>
  );
});

const StepNodeView = ({ data }: NodeProps<StepNode>) => <StepButton {...data} />;

function LinkEdgeView({ data }: EdgeProps<LinkEdge>) {
  if (!data) return null;
  // Millions of pixels down, a path's own numbers would be too coarse for its corners.
  const [, top = 0] = data.link.points[0] ?? [];
  const points = data.link.points.map(([x, y]): Point => [x, y - top]);
  return (
    <g className="graph-link" data-reached={data.reached} transform={`translate(0 ${top})`}>
      <path d={linkPath(points)} />
      <path d={arrowPath(points)} />
    </g>
  );
}

export const NODE_TYPES = { step: StepNodeView };
export const EDGE_TYPES = { link: LinkEdgeView };

// Edges follow the layout's own routes. React Flow only needs to know that handles exist.
export const HANDLES: StepNode['handles'] = [
  { type: 'target', position: Position.Top, x: 0, y: 0 },
  { type: 'source', position: Position.Bottom, x: 0, y: 0 },
];

export function toNode(data: StepData): StepNode {
  const { row, x, y, width, height } = data.placed;
  return {
    id: row.step.id,
    type: 'step',
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: HANDLES,
    data,
  };
}

export function toEdge(link: Link, reached: boolean): LinkEdge {
  const [source, target] = [link.source.step.id, link.target.step.id];
  return {
    id: JSON.stringify([source, target]),
    type: 'link',
    source,
    target,
    domAttributes: { 'aria-hidden': true },
    data: { link, reached },
  };
}

const CLICK_SLIP_PX = 5;

/** React Flow only pans and zooms. Selecting, focus and keys are the page's own. */
export const VIEW_ONLY = {
  panOnScroll: true,
  panOnScrollSpeed: 1,
  paneDragThreshold: CLICK_SLIP_PX,
  zoomOnDoubleClick: false,
  zoomActivationKeyCode: ['Control', 'Meta'],
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
};

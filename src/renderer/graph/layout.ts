import type { Step } from '../../shared/trace/step.ts';
import {
  isAnswer,
  isInside,
  isQuietPause,
  isSameConnection,
  withoutPlumbing,
  type Nested,
} from '../playback/step-tree.ts';

const CARD_HEIGHT = 44;
const ANSWER_HEIGHT = 70;
const LEAD_WIDTH = 232;
const USER_WIDTH = 300;
const BRANCH_X = 336;
const BRANCH_WIDTH = 286;
const GATE = { x: 254, width: 74, height: 22 };
const BRANCH_GAP = 6;
const TURN_GAP = 24;
/** Edges run down through the leading cards' icons, and this far beside a card to fan or join. */
const SPINE_X = 20;
const BUS_OFFSET = 12;
/** How far each agent's steps stand in from its frame. */
const INDENT = 12;
const MAX_INDENTS = 4;
const FRAME_PADDING = 6;
const WIDE_KINDS = new Set(['user', 'tool', 'group']);

export const GRAPH_WIDTH = BRANCH_X + BRANCH_WIDTH + BUS_OFFSET;

export type Point = [x: number, y: number];

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Link {
  source: Nested;
  target: Nested;
  points: Point[];
}

export interface Placed extends Rect {
  row: Nested;
  /** A gate is an approval or an open pause, set on the edge into the call that it holds. */
  shape: 'card' | 'gate';
  /** For a branch, the lead that it fans out from. */
  lead: Placed | null;
  /** For the end of a turn, the lead of the next. */
  next: Placed | null;
}

export interface Layout {
  /** From top to bottom. */
  nodes: Placed[];
  /** The same nodes, by their rows' `order`. */
  byOrder: (Placed | undefined)[];
  /** One around each open agent. */
  frames: Rect[];
  height: number;
}

/** A message or a model call, and what it sets off at once. */
interface Turn {
  lead: Nested;
  branches: Nested[];
}

function turnsOf(rows: readonly Nested[]): { turns: Turn[]; gates: Map<string | null, Nested> } {
  const turns: Turn[] = [];
  const gates = new Map<string | null, Nested>();
  const connections = new Map<string, Step>();
  const turnOf = new Map<string | null, Turn>();
  let turn: Turn | undefined;
  let previous: Step | undefined;
  for (const row of rows) {
    const { kind, name, parent, status } = row.step;
    const connects = kind === 'discovery' && turn?.lead.step.kind === 'user';
    if (kind === 'discovery' && !connections.has(name)) connections.set(name, row.step);
    if (isQuietPause(row.step)) continue;
    if (!connects && isSameConnection(row.step, connections.get(name))) continue;
    const holdsPrevious = previous?.kind === 'tool' && previous.id === parent && !gates.has(parent);
    const isPauseBefore =
      kind === 'pause' && status === 'waiting' && previous?.status === 'running';
    if (holdsPrevious && (kind === 'approval' || isPauseBefore)) gates.set(parent, row);
    // Any other pause follows its turn, whose later calls stay in that turn.
    else if (kind === 'pause') turns.push({ lead: row, branches: [] });
    else {
      previous = row.step;
      // A sub-agent's turns can come between the calls of one reply.
      const own = connects ? turn : turnOf.get(parent);
      if (own) own.branches.push(row);
      else turns.push((turn = { lead: row, branches: [] }));
      const canBeParent = kind === 'model' || row.children.length > 0;
      if (turn && canBeParent) turnOf.set(row.step.id, own ?? turn);
    }
  }
  return { turns, gates };
}

function leadSize(lead: Nested): Pick<Rect, 'width' | 'height'> {
  if (isAnswer(lead)) {
    return { width: BRANCH_X + BRANCH_WIDTH, height: ANSWER_HEIGHT };
  }
  return {
    width: WIDE_KINDS.has(lead.step.kind) ? USER_WIDTH : LEAD_WIDTH,
    height: CARD_HEIGHT,
  };
}

const middleOf = ({ y }: Rect) => y + CARD_HEIGHT / 2;

function fanOut(lead: Placed, branch: Placed): Link {
  const busX = lead.x + lead.width + BUS_OFFSET;
  const points: Point[] = [
    [lead.x + lead.width, middleOf(lead)],
    [busX, middleOf(lead)],
    [busX, middleOf(branch)],
    [branch.x, middleOf(branch)],
  ];
  return { source: lead.row, target: branch.row, points };
}

function join(from: Placed, lead: Placed): Link {
  const returnY = lead.y - TURN_GAP / 2 - 2;
  const spineX = lead.x + SPINE_X;
  const loop: Point[] = [
    [from.x + from.width, middleOf(from)],
    [GRAPH_WIDTH, middleOf(from)],
    [GRAPH_WIDTH, returnY],
    [spineX, returnY],
  ];
  const start: Point[] = from.x < BRANCH_X ? [[spineX, from.y + from.height]] : loop;
  return { source: from.row, target: lead.row, points: [...start, [spineX, lead.y]] };
}

/** The edges to draw while a node is on screen. */
export function linksOf(node: Placed): Link[] {
  const { lead, next } = node;
  return [lead && fanOut(lead, node), next && join(node, next)].filter((link) => link !== null);
}

/**
 * One band for each turn of the loop: its lead on the left, its calls stacked on the right, and
 * their edges joining on the way back to the next lead. A place depends only on earlier steps.
 */
export function layOut(rows: readonly Nested[]): Layout {
  const { turns, gates } = turnsOf(withoutPlumbing(rows));
  const nodes: Placed[] = [];
  let ends: Placed[] = [];
  let height = 0;

  const byOrder: Layout['byOrder'] = [];

  function add(row: Nested, shape: Placed['shape'], rect: Rect, lead: Placed | null): Placed {
    const { x, y, width, height: tall } = rect;
    const node = { row, shape, x, y, width, height: tall, lead, next: null };
    nodes.push((byOrder[row.order] = node));
    return node;
  }

  function place(row: Nested, rect: Rect, lead: Placed | null): Placed {
    const card = add(row, 'card', rect, lead);
    const gate = gates.get(row.step.id);
    if (gate) add(gate, 'gate', { ...GATE, y: middleOf(card) - GATE.height / 2 }, null);
    height = Math.max(height, rect.y + rect.height);
    return card;
  }

  const frames: Rect[] = [];
  const open: { agent: Nested; frame: Rect }[] = [];
  function closeFrames(next?: Nested): void {
    for (let last = open.at(-1); last && !isInside(next, last.agent); last = open.at(-1)) {
      height += FRAME_PADDING;
      frames.push({ ...last.frame, height: height - last.frame.y });
      open.pop();
    }
  }

  for (const turn of turns) {
    closeFrames(turn.lead);
    const y = nodes.length === 0 ? 0 : height + TURN_GAP;
    const x = Math.min(open.length, MAX_INDENTS) * INDENT;
    const size = leadSize(turn.lead);
    const lead = place(turn.lead, { x, y, width: size.width - x, height: size.height }, null);
    if (
      turn.lead.step.role === 'agent' &&
      turn.lead.children.length > 0 &&
      !turn.lead.foldedSteps
    ) {
      const [left, top] = [x - FRAME_PADDING, y - FRAME_PADDING];
      const frame = { x: left, y: top, width: GRAPH_WIDTH + FRAME_PADDING - left, height: 0 };
      open.push({ agent: turn.lead, frame });
    }
    for (const end of ends) end.next = lead;
    const branches = turn.branches.map((row, index) => {
      const top = y + index * (CARD_HEIGHT + BRANCH_GAP);
      return place(row, { x: BRANCH_X, y: top, width: BRANCH_WIDTH, height: CARD_HEIGHT }, lead);
    });
    ends = branches.length > 0 ? branches : [lead];
  }
  closeFrames();
  return { nodes, byOrder, frames, height };
}

/** A plain card's size: what a model call takes until it turns out to be the answer. */
export const UNDECIDED_SIZE = { width: LEAD_WIDTH, height: CARD_HEIGHT };

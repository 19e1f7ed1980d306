import { expect, test } from 'vitest';
import { CaptureWriter } from '../../shared/capture/capture-writer.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { textMessage, type Message } from '../../shared/trace/message.ts';
import { foldRows, foldsBeside, nestSteps } from '../playback/step-tree.ts';
import { layOut } from './layout.ts';
import { shapeOf, type ShapeLevel } from './shape.ts';

const calls = (...names: string[]): Message => ({
  role: 'assistant',
  parts: names.map((name) => ({ type: 'call', callId: '', name, argumentsText: '{}' })),
});
const DONE = { content: [], isError: false };

/** A graph that goes round twice. Its first reply also hands a task to a sub-agent. */
function captured() {
  const events: TraceEvent[] = [];
  const writer = new CaptureWriter({ via: 'otlp', origin: '', emit: (each) => events.push(each) });
  const root = writer.openGroup({ name: 'graph', role: 'span' });
  function node(name: string, work: (group: string) => void) {
    const group = writer.openGroup({ name, role: 'span', group: root });
    work(group);
    writer.closeGroup(group);
  }
  const ask = (message: Message, group: string, system = 'Lead.') => {
    const context = [textMessage('system', system)];
    writer.endModelCall(writer.beginModelCall({ context, model: 'm', group }), { message });
  };
  function run(name: string, group: string) {
    const step = writer.beginToolRun({ name, argumentsText: '{}', group });
    if (name === 'delegate') {
      const agent = writer.openGroup({ name: 'helper', role: 'agent', group: step });
      ask(textMessage('assistant', 'Found.'), agent, 'Help.');
      writer.closeGroup(agent);
    }
    writer.endToolRun(step, DONE);
  }
  for (const names of [['delegate', 'search'], ['search']]) {
    node('agent', (group) => ask(calls(...names), group));
    node('tools', (group) => names.forEach((name) => run(name, group)));
  }
  node('agent', (group) => ask(textMessage('assistant', 'Done.'), group));
  writer.end();
  return foldTrace(events.map((event, at) => ({ ...event, seq: at + 1 })));
}

const { steps } = captured();
const rows = nestSteps(steps);
const helper = steps.find(({ name }) => name === 'helper')!;

function edgesAt(level: ShapeLevel) {
  const { nodes, edges } = shapeOf(steps, level);
  const name = (id: string) => nodes.find((node) => node.id === id)?.name;
  return edges.map(({ source, target, count }) => `${name(source)} > ${name(target)} ${count}`);
}

test("merging spans shows the graph's own cycle", () => {
  expect(edgesAt('spans')).toEqual([
    'Start > agent 1',
    'agent > tools 2',
    'tools > agent 2',
    'agent > End 1',
  ]);
});

test('merging calls counts each way between a model and a tool', () => {
  expect(edgesAt('calls')).toEqual(
    expect.arrayContaining(['m > search 2', 'm > delegate 1', 'helper > m 1', 'm > End 1']),
  );
});

test('a sub-agent stands in a frame, and the calls of one reply stay together', () => {
  const { nodes, frames } = layOut(rows);
  expect(nodes.map(({ row }) => row.step.name).join()).toBe(
    'm,delegate,search,helper,m,m,search,m',
  );
  expect(frames).toHaveLength(1);
  const { y, height } = frames[0]!;
  const framed = nodes.filter((node) => node.y > y && node.y + node.height < y + height);
  expect(framed.map(({ row }) => row.step.id)).toEqual([helper.id, 'model-2']);
});

test('folding hides what is inside, but never the selection', () => {
  const idsWith = (selected: string | null) =>
    foldRows(rows, new Set(foldsBeside(steps, new Set([helper.id]), selected))).map(
      ({ step }) => step.id,
    );
  expect(idsWith(null)).toHaveLength(rows.length - 1);
  expect(idsWith(null)).not.toContain('model-2');
  expect(idsWith('model-2')).toContain('model-2');
});

test("a call is compared with its own agent's last, past a sub-agent's", () => {
  const forgetful = steps.filter(({ findings }) =>
    findings.some(({ code }) => code === 'history-dropped'),
  );
  expect(forgetful.map(({ id }) => id)).toEqual(['model-3', 'model-4']);
});

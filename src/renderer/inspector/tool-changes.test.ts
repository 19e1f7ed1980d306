import { expect, test } from 'vitest';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import { changesOf } from './tool-changes.ts';

const definition = { name: 'add', inputSchema: { type: 'object' } };
const tool: OfferedTool = {
  name: 'add',
  description: '',
  parameters: { type: 'object' },
  sentAs: '',
  origin: { server: 'maths', editKey: 'add', definition },
};
const NONE = { name: false, description: false, parameters: false };

test('a tool that its server does not describe is not edited', () => {
  expect(changesOf(tool)).toEqual(NONE);
});

test('each kind of change is told apart', () => {
  expect(changesOf({ ...tool, name: 'sum' })).toEqual({ ...NONE, name: true });
  expect(changesOf({ ...tool, description: 'Adds.' })).toEqual({ ...NONE, description: true });
  expect(changesOf({ ...tool, parameters: {} })).toEqual({ ...NONE, parameters: true });
});

test('nothing is claimed when the origin is unknown', () => {
  expect(changesOf({ ...tool, description: 'Adds.', origin: null })).toEqual(NONE);
});

import { workerData } from 'node:worker_threads';
import { lazy } from '../../shared/lazy.ts';
import { directOperations } from '../store/direct.ts';
import { storeOver } from '../store/store.ts';
import { answerRequests, jsonBytes } from '../threads/answer-requests.ts';

const home = String(workerData);
const run = directOperations(home, 'read');
const services = { home, store: storeOver(async (name, args) => run(name, args)) };

const GROUPS = {
  compare: lazy(async () => (await import('./compare-handlers.ts')).compareHandlers(services)),
  export: lazy(async () => (await import('./export-handlers.ts')).exportHandlers(services)),
  replay: lazy(async () => (await import('./replay-handlers.ts')).replayHandlers(services)),
};

export type AnalysisGroup = keyof typeof GROUPS;

answerRequests<AnalysisGroup>(async ({ name: group, args: [call, input] }) => {
  const handler = Reflect.get(await GROUPS[group](), String(call));
  return jsonBytes(await handler(input));
});

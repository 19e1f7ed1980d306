import { callCore } from '../../src/main/server/call-core.ts';
import { listAll, sendTraces, serve, traceUrl, type Served } from '../serve.ts';
import type { App, Screens } from './subject.ts';

const screensOf = (core: Served): Screens => ({
  homeUrl: core.url,
  homeControl: 'nav[aria-label=Pages] button',
  async traceUrl() {
    const [trace] = await listAll(core);
    if (!trace) throw new Error('Loopscope lists no trace.');
    return traceUrl(core, trace.id);
  },
  stepNames: '[role=treeitem] .truncate',
  details: '.inspector',
});

async function countMatches(core: Served, search: string): Promise<number> {
  const found = await callCore(core, 'traces.list', { search });
  return found.filter(({ match }) => match !== null).length;
}

export const loopscope: App = {
  name: 'Loopscope',
  async start(folder) {
    const core = await serve(folder);
    return {
      pid: core.pid,
      screens: screensOf(core),
      send: (body) => sendTraces(core, body),
      async hasAll({ traces, spans, search }) {
        const ended = (await listAll(core)).filter(({ status }) => status === 'ok');
        // Each span is a step, and so is each user message.
        const steps = ended.reduce((sum, trace) => sum + trace.steps, 0);
        if (ended.length !== traces || steps < spans) return false;
        // Unlike the peers it has a search index, which must have caught up too.
        return !search || (await countMatches(core, search.word)) === search.traces;
      },
      search: (word) => countMatches(core, word),
      stop: core.stop,
    };
  },
};

import { callCore } from '../../src/main/cli/call-core.ts';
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

export const loopscope: App = {
  name: 'Loopscope',
  async start(folder) {
    const core = await serve(folder);
    return {
      pid: core.pid,
      screens: screensOf(core),
      send: (body) => sendTraces(core, body),
      async hasAll({ traces, spans }) {
        const ended = (await listAll(core)).filter(({ status }) => status === 'ok');
        // Each span is a step, and so is each user message.
        return ended.length === traces && ended.reduce((sum, { steps }) => sum + steps, 0) >= spans;
      },
      async search(search) {
        const found = await callCore(core, 'traces.list', { search });
        return found.filter(({ match }) => match !== null).length;
      },
      stop: core.stop,
    };
  },
};

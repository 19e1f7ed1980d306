import { callCore } from '../../src/main/cli/call-core.ts';
import { listAll, sendTraces, serve } from '../serve.ts';
import type { Subject } from './subject.ts';

export const loopscope: Subject = {
  name: 'Loopscope',
  isServer: true,
  async start(folder) {
    const core = await serve(folder);
    return {
      pid: core.pid,
      send: (body) => sendTraces(core, body),
      async hasAll({ traces, spans }) {
        const ended = (await listAll(core)).filter(({ status }) => status === 'ok');
        // Each span is a step, and so is each user message.
        return ended.length === traces && ended.reduce((sum, { steps }) => sum + steps, 0) >= spans;
      },
      search: async (search) => (await callCore(core, 'traces.list', { search })).length,
      stop: core.stop,
    };
  },
};

import type { SUITE_CALLS } from '../../../shared/api/suite-calls.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { SuiteCase } from '../../../shared/suite/suite.ts';
import { readAgentFile } from '../../agent/agent-file.ts';
import { listAgentTools } from '../../agent/list-agent-tools.ts';
import { freezeCall } from '../../experiments/freeze-call.ts';
import { Masker } from '../../secrets/masker.ts';
import { addCases, changeCase, changeSettings } from '../../suites/change-suite.ts';
import { readCases, repeatNotes } from '../../suites/import/read-cases.ts';
import { keptCase } from '../../suites/kept-case.ts';
import { loadSuite, samplerFor } from '../../suites/load-suite.ts';
import { readSuiteFile } from '../../suites/suite-file.ts';
import { SuiteLibrary } from '../../suites/suite-library.ts';
import type { HandlersOf, Services } from '../services.ts';

async function add(path: string, cases: SuiteCase[], notes: string[] = []) {
  const added = await addCases(path, cases);
  return { added, notes: [...notes, ...repeatNotes(cases.length, added)] };
}

export function suiteHandlers(services: Services): HandlersOf<typeof SUITE_CALLS> {
  const { home, store, agents, experiments, variables } = services;
  const library = new SuiteLibrary(home, agents.folder, store);
  return {
    'suites.list': () => library.list(),
    async 'suites.read'({ path }) {
      const { text: _text, ...file } = await readSuiteFile(path);
      return readAgentFile(file.agentPath).then(
        ({ agent }) => ({ ...file, agent, agentProblem: null }),
        (error: unknown) => ({ ...file, agent: null, agentProblem: messageOf(error) }),
      );
    },
    'suites.add': ({ path }) => library.add(path),
    'suites.create': (wanted) => library.create(wanted),
    'suites.changeSettings': ({ path, was, now }) => changeSettings(path, was, now),
    'suites.addCase': (input) => add(input.path, [input.case]),
    'suites.changeCase': ({ path, index, was, now }) => changeCase(path, index, was, now),
    async 'suites.import'({ path, fileName, data }) {
      const { cases, notes } = readCases(Buffer.from(data, 'base64'), fileName);
      return add(path, cases, notes);
    },
    async 'suites.keep'({ traceId, step, suite, ...wanted }) {
      const cases = [keptCase((await freezeCall(store, traceId, step)).context, wanted)];
      if (typeof suite === 'string') return { path: suite, added: await addCases(suite, cases) };
      return { path: (await library.create(suite, cases)).path, added: 1 };
    },
    async 'suites.agentTools'({ agentPath }) {
      const { tools, secrets } = await listAgentTools(await readAgentFile(agentPath), variables);
      return new Masker(secrets).value(tools);
    },
    async 'suites.run'({ path, edits }) {
      const sampler = samplerFor(await loadSuite(path, variables), { edits }, variables);
      return (await experiments.start(sampler)).experiment;
    },
  };
}

import { SetupError } from '../../bin/launcher/messages.js';
import { readBytes } from '../../src/main/files/text-file.ts';
import { readCases } from '../../src/main/suites/import/read-cases.ts';
import { MAX_SUITE_BYTES } from '../../src/main/suites/suite-file.ts';
import { messageOf } from '../../src/shared/errors.ts';
import type { Case } from '../../src/shared/experiment/plan.ts';
import { serverToolsOf } from '../../src/shared/suite/from-chat.ts';
import { caseOf } from '../../src/shared/suite/suite-plan.ts';
import type { ServerTool } from '../../src/shared/trace/tool.ts';

export interface Corpus {
  tools: ServerTool[];
  cases: Case[];
}

/** Any file that a suite can import, with the same tools in every case. */
export async function readCorpus(path: string): Promise<Corpus> {
  const { cases } = await readBytes(path, MAX_SUITE_BYTES)
    .then((bytes) => readCases(bytes, path))
    .catch((error: unknown) => Promise.reject(new SetupError(messageOf(error))));
  const offered = cases[0]?.tools;
  if (!offered || new Set(cases.map(({ tools }) => JSON.stringify(tools))).size > 1) {
    throw new SetupError(`Every case in ${path} must list the same tools.`);
  }
  const tools = serverToolsOf(offered);
  return { tools, cases: cases.map((each) => caseOf({ ...each, tools: undefined }, tools, {})) };
}

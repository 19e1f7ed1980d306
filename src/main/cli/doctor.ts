import { plural } from '../../shared/text.ts';
import { dataFolder } from '../data-folder.ts';
import { agentChecks } from '../doctor/agent-checks.ts';
import type { Check } from '../doctor/check.ts';
import { checkApp, checkDataFolder, checkNode } from '../doctor/machine-checks.ts';
import { Variables } from '../secrets/variables.ts';
import { withProgress } from './progress.ts';
import { print, printable, printJson, styled, tell, type Style } from './terminal.ts';

const NAME_WIDTH = 16;

const MARKS: Record<Check['status'], [Style, string]> = {
  ok: ['green', '✓'],
  warning: ['yellow', '!'],
  error: ['red', '✗'],
};

function checkLines({ name, status, detail }: Check): string {
  const lines = printable(detail).replaceAll('\n', `\n${' '.repeat(NAME_WIDTH + 3)}`);
  return `${styled(...MARKS[status])} ${styled('bold', name.padEnd(NAME_WIDTH))} ${lines}`;
}

async function* allChecks(agent: string | undefined): AsyncGenerator<Check> {
  const home = dataFolder();
  yield await checkNode();
  yield await checkDataFolder(home);
  yield await checkApp(home);
  if (agent !== undefined) yield* agentChecks(agent, new Variables());
}

export async function doctor(
  agent: string | undefined,
  { json }: { json?: boolean },
): Promise<void> {
  const checks: Check[] = [];
  await withProgress('Checking', async () => {
    for await (const check of allChecks(agent)) {
      checks.push(check);
      if (!json) print(checkLines(check));
    }
  });
  const failures = checks.filter(({ status }) => status === 'error').length;
  if (failures > 0) process.exitCode = 1;
  if (json) printJson({ ok: failures === 0, checks });
  else if (failures > 0) tell(`\n${plural(failures, 'check')} failed.`);
  else if (agent === undefined)
    tell('\nTo check a model and servers too: loopscope doctor AGENT_FILE');
}

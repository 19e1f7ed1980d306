import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../../bin/launcher/messages.js';
import { installPath } from '../../src/main/install-paths.ts';
import { listScenarios, runSuite, suiteVersion } from './run-suite.ts';
import { disagreements, judge, scoreRows } from './score.ts';

const PAGE = 'docs/reference/conformance.md';

export async function checkConformance(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-conformance-'));
  process.env.LOOPSCOPE_HOME = join(folder, 'home');
  process.env.LOOPSCOPE_KEYCHAIN = 'off';
  const verdicts = judge(...(await Promise.all([listScenarios(), runSuite(folder)])));
  for (const [group, score] of scoreRows(verdicts)) console.log(`${group}: ${score}`);

  const page = readFileSync(installPath(PAGE), 'utf8');
  const problems = disagreements(verdicts, page);
  if (!page.includes(suiteVersion())) problems.push(`The suite's version is ${suiteVersion()}.`);
  if (problems.length === 0) return rmSync(folder, { recursive: true });
  console.log(`\n${problems.join('\n')}\n`);
  throw new SetupError(`${PAGE} and this run disagree. The suite's own checks are in ${folder}.`);
}

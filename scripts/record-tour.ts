// Records the run that the app's tour plays: `node scripts/record-tour.ts`.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureBuild } from '../bin/launcher/build.js';
import { callCore } from '../src/main/server/call-core.ts';
import { installPath } from '../src/main/install-paths.ts';
import { startCore } from '../src/main/server/start.ts';
import { isLive } from '../src/shared/trace/summary.ts';

const PROMPT = 'Build a climate report for Tokyo. Should I bring an umbrella in Tokyo?';
const TITLE = 'Tour: a trip to Tokyo';
/** Long enough for an approval to show as a bar in the timeline. */
const ANSWER_AFTER_MS = 700;

await ensureBuild();
const home = mkdtempSync(join(tmpdir(), 'loopscope-tour-'));
const core = await startCore({ home, port: 0 });
try {
  const agentPath = join(home, 'agents', 'weather.agent.json');
  const { id } = await callCore(core, 'runs.start', { agentPath, prompt: PROMPT, approve: 'none' });
  for (;;) {
    await sleep(ANSWER_AFTER_MS);
    const trace = await callCore(core, 'traces.get', { id });
    if (trace?.status === 'ok') break;
    if (!trace || !isLive(trace)) throw new Error(`The run failed: ${trace?.problem?.message}`);
    const steps = await callCore(core, 'traces.steps', { id });
    const asking = steps.find(({ kind, status }) => kind === 'approval' && status === 'waiting');
    if (!asking) continue;
    await sleep(Math.max(0, (asking.startedAt ?? 0) + ANSWER_AFTER_MS - Date.now()));
    await callCore(core, 'runs.approve', { id, step: asking.id, answer: 'once' });
  }
  await callCore(core, 'traces.rename', { id, title: TITLE });
  const { text } = await callCore(core, 'traces.export', { id, as: 'loopscope' });
  writeFileSync(installPath('resources', 'tour', 'tokyo.loopscope'), text);
} finally {
  await core.close();
  rmSync(home, { recursive: true, force: true });
}

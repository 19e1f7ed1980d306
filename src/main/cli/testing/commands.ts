import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { entryPath, installPath } from '../../install-paths.ts';
import { startScriptedModel, type Script } from '../../models/testing/scripted-model.ts';
import { scratchFile, scratchFolder } from '../../testing/scratch.ts';
import { exampleServer } from '../../tools/testing/servers.ts';

export const EXAMPLE_AGENT = installPath('resources', 'examples', 'weather.agent.json');

export function commandsIn(home = scratchFolder(), cwd = process.cwd()) {
  function start(...args: string[]) {
    const child = spawn(process.execPath, [entryPath('cli'), ...args], {
      cwd,
      env: { ...process.env, LOOPSCOPE_HOME: home },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
    return { child, output, ended };
  }
  const run = (...args: string[]) => start(...args).ended;
  const json = async (...args: string[]) => JSON.parse((await run(...args, '--json')).stdout);
  return { start, run, json };
}

export async function scriptedAgent(
  script: Script,
  mcpServers: object = { example: exampleServer },
) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  return {
    model,
    agent: scratchFile('agent.json', JSON.stringify({ model: model.settings, mcpServers })),
  };
}

import { mkdirSync } from 'node:fs';
import { basename, delimiter, dirname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { ensureBuild } from '../../bin/launcher/build.js';
import { say, SetupError } from '../../bin/launcher/messages.js';
import { startTool, succeeds } from '../../bin/launcher/programs.js';
import { dataFolder } from '../../src/main/data-folder.ts';
import { installPath } from '../../src/main/install-paths.ts';
import { type Agent, type FormatId, formatIdSchema } from '../../src/shared/agent/agent.ts';
import type { Report } from '../../src/shared/trace/report.ts';
import { agentFor, CASES, DEMO_FOLDER, prepareDemoFolder } from './cases.ts';
import { startLlamaServer } from './llama-server.ts';
import { provideLlamaServer, provideModel } from './provide.ts';
import { judge, markdownTable } from './results.ts';

interface Options {
  model: string;
  format: FormatId[];
  case: string[];
  saveSamples?: string;
}

function readOptions(args: string[]): Options {
  const someOf = (flags: string, help: string, all: readonly string[]) =>
    new Option(flags, help).choices(all).default(all, 'all');
  return new Command('npm run real-model --')
    .description('Lets a small open model drive the loop, and prints how each run went.')
    .option(
      '--model <name>',
      'a Hugging Face name or a GGUF file',
      'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    )
    .addOption(someOf('--format <formats...>', 'the formats to run', formatIdSchema.options))
    .addOption(
      someOf(
        '--case <names...>',
        'the prompts to run',
        CASES.map(({ name }) => name),
      ),
    )
    .option('--save-samples <folder>', 'export each recording into this folder')
    .parse(args, { from: 'user' })
    .opts<Options>();
}

function startLoopscope(...args: string[]) {
  // The filesystem server is found by name, so that no recording holds this checkout's path.
  const folders = [
    dirname(process.execPath),
    installPath('node_modules', '.bin'),
    process.env.PATH,
  ];
  return startTool([process.execPath, installPath('out', 'core', 'cli.js'), ...args], {
    cwd: DEMO_FOLDER,
    env: { PATH: folders.join(delimiter), LOOPSCOPE_HOME: dataFolder() },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

async function record(agent: Agent, prompt: string): Promise<Report> {
  const run = startLoopscope('run', prepareDemoFolder(agent), prompt, '--approve', 'all', '--json');
  // A run that fails still prints its report, and is a result like any other.
  const output = run.stdout ? await text(run.stdout) : '';
  if (!output) throw new SetupError('`loopscope run` gave no report. Its message is above.');
  return JSON.parse(output);
}

async function saveSample(traceId: string, file: string): Promise<void> {
  mkdirSync(dirname(file), { recursive: true });
  if (!(await succeeds(startLoopscope('export', traceId, '-o', file)))) {
    throw new SetupError(`Could not export ${file}. The cause is above.`);
  }
}

export async function tryRealModel(args: string[]): Promise<void> {
  const options = readOptions(args);
  const cases = CASES.filter(({ name }) => options.case.includes(name));
  const name = basename(options.model, '.gguf');
  await ensureBuild();
  const program = await provideLlamaServer();
  const { baseUrl, stop } = await startLlamaServer(
    program,
    await provideModel(options.model),
    name,
  );
  const rows: Record<string, string>[] = [];
  try {
    // Runs of one format stay together, so that the server reuses the prompt they start with.
    for (const format of options.format) {
      for (const each of cases) {
        say(`${name}, ${format}: ${each.prompt}`);
        const report = await record(agentFor(each, format, { baseUrl, name }), each.prompt);
        rows.push({ Format: format, Case: each.name, ...judge(report, each.tools) });
        if (options.saveSamples) {
          await saveSample(
            report.id,
            resolve(options.saveSamples, `${each.name}-${format}.loopscope`),
          );
        }
      }
    }
  } finally {
    stop();
    if (rows.length > 0) process.stdout.write(markdownTable(rows));
  }
}

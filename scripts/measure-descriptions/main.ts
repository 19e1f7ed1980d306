import { basename, join } from 'node:path';
import { Command } from 'commander';
import { say } from '../../bin/launcher/messages.js';
import { cacheFolder } from '../../bin/launcher/paths.js';
import { loadTokenCounter } from '../../src/shared/agent/token-count.ts';
import { startLlamaServer } from '../real-model/llama-server.ts';
import { provideLlamaServer, provideModel } from '../real-model/provide.ts';
import { readCorpus } from './corpus.ts';
import { Journal } from './journal.ts';
import { measure } from './measure.ts';
import { report } from './report.ts';

export async function measureDescriptions(args: string[]): Promise<void> {
  const command = new Command('npm run measure-descriptions --')
    .description('Compares original, degraded and suggested descriptions on a small open model.')
    .argument('<corpus>', 'JSON Lines of {prompt, tools, expected_tool}')
    .option(
      '--model <name>',
      'a Hugging Face name or a GGUF file',
      'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    )
    .option(
      '--journal <file>',
      'keeps every request and answer, so that a second run goes on from the first',
      join(cacheFolder(), 'measure-descriptions.jsonl'),
    )
    .parse(args, { from: 'user' });
  const options = command.opts<{ model: string; journal: string }>();
  const corpus = await readCorpus(command.args[0] ?? '');
  const journal = new Journal(options.journal);
  const name = basename(options.model, '.gguf');
  const program = await provideLlamaServer();
  const server = await startLlamaServer(program, await provideModel(options.model), name);
  try {
    const model = { api: 'chat', baseUrl: server.baseUrl, name, stream: false } as const;
    const measurement = await measure(corpus, { model, journal, say });
    process.stdout.write(report(measurement, await loadTokenCounter()));
  } finally {
    server.stop();
  }
}

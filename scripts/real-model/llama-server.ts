import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { SetupError } from '../../bin/launcher/messages.js';
import { startTool } from '../../bin/launcher/programs.js';

const SETTINGS = '--host 127.0.0.1 --port 0 --offline --jinja --parallel 1 --ctx-size 8192';
const READY = /server is listening on (http:\S+)/;
const LOG_LINES_SHOWN = 8;

/** Resolves once the model is loaded. The server ends with this process. */
export async function startLlamaServer(program: string, modelArgs: string[], name: string) {
  const server = startTool([program, ...modelArgs, '--alias', name, ...SETTINGS.split(' ')], {
    cwd: process.cwd(),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stop = () => void server.kill();
  process.once('exit', stop);
  process.once('SIGTERM', () => process.exit(1));

  const log: string[] = [];
  const origin = await new Promise<string>((resolve, reject) => {
    if (server.stderr) {
      createInterface(server.stderr).on('line', (line) => {
        log.push(line);
        const address = READY.exec(line)?.[1];
        if (address) resolve(address);
      });
    }
    once(server, 'close').then(() => {
      const lastLines = log.slice(-LOG_LINES_SHOWN).join('\n');
      reject(new SetupError(`llama-server ended before it was ready:\n${lastLines}`));
    }, reject);
  });
  return { baseUrl: `${origin}/v1`, stop };
}

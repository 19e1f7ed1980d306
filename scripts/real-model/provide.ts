import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { condaInstall } from '../../bin/launcher/conda.js';
import { say, SetupError } from '../../bin/launcher/messages.js';
import { cacheFolder } from '../../bin/launcher/paths.js';
import { type Command, findProgram, startTool, succeeds } from '../../bin/launcher/programs.js';

/** Conda's default build on Linux brings gigabytes of GPU libraries. */
const LLAMA_PACKAGE = process.platform === 'linux' ? 'llama.cpp=*=cpu*' : 'llama.cpp';

const beside = (name: string) => join(import.meta.dirname, name);

/** Fills a folder of the cache by running these commands, unless they have finished before. */
async function installOnce(name: string, commands: (folder: string) => Command[]): Promise<string> {
  const folder = join(cacheFolder(), name);
  const readyFile = join(folder, 'ready');
  if (existsSync(readyFile)) return folder;
  const steps = commands(folder);
  say(`Installing ${name} into ${folder}.`);
  rmSync(folder, { recursive: true, force: true });
  for (const step of steps) {
    if (!(await succeeds(startTool(step)))) throw new SetupError(`Could not install ${name}.`);
  }
  writeFileSync(readyFile, '');
  return folder;
}

export async function provideLlamaServer(): Promise<string> {
  const installed = findProgram('llama-server');
  if (installed) return installed;
  const folder = await installOnce('llama.cpp', (prefix) => {
    const command = condaInstall(prefix, LLAMA_PACKAGE);
    if (!command) throw new SetupError('Put llama-server, micromamba, mamba or conda on the PATH.');
    return [command];
  });
  return join(folder, 'bin', 'llama-server');
}

async function providePython(): Promise<string> {
  const python = (folder: string) => join(folder, 'bin', 'python');
  const folder = await installOnce('gguf-converter', (venv) => [
    ['python3', '-m', 'venv', venv],
    [python(venv), '-m', 'pip', 'install', '--quiet', '--requirement', beside('requirements.txt')],
  ]);
  return python(folder);
}

/** The arguments that load this model in llama-server. A GGUF file keeps its own chat template. */
export async function provideModel(model: string): Promise<string[]> {
  if (model.endsWith('.gguf')) return ['--model', model];
  const file = join(cacheFolder(), 'models', `${model.replace(/[^\w.-]/g, '--')}.q8_0.gguf`);
  if (!existsSync(file)) {
    const python = await providePython();
    say(`Downloading ${model} and converting it to GGUF.`);
    mkdirSync(dirname(file), { recursive: true });
    if (!(await succeeds(startTool([python, beside('to_gguf.py'), model, file])))) {
      throw new SetupError(`Could not get ${model}. The cause is above.`);
    }
  }
  return ['--model', file, '--chat-template-file', beside('smollm2-tools.jinja')];
}

import { randomUUID } from 'node:crypto';
import { dirname, resolve, sep } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { CallArguments, CallOutput } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import { implementationOf, type Excerpt } from '../../shared/tool-files/implementation.ts';
import { toolFileServer, toolFilesOf } from '../../shared/tool-files/servers.ts';
import { languageOf } from '../../shared/tool-files/settings.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { resolveServer } from '../agent/resolve-agent.ts';
import { readBytes, writeTextFile } from '../files/text-file.ts';
import { Masker } from '../secrets/masker.ts';
import { refuseMasked, type Services } from '../server/services.ts';
import { checkServer } from '../tools/check-server.ts';
import { findPython } from './interpreter.ts';
import { MAX_SOURCE_BYTES } from './loaded-file.ts';
import { pythonRewrites, scriptRewrites, type Rewrite } from './rewrites.ts';

const MAX_PLANS = 10;

type Request = CallArguments<'toolFiles.planWrite'>;

interface Candidate extends Rewrite {
  path: string;
  /** The file when it was read. */
  original: Uint8Array;
  isInTool: boolean;
}

const holds = ({ line, text }: Excerpt, wanted: number) =>
  wanted >= line && wanted < line + text.split('\n').length;

/** The one literal to change, or why there is none. */
export function chooseLiteral(candidates: Candidate[], name: string, twin: string | undefined) {
  const inTool = candidates.filter(({ isInTool }) => isInTool);
  const nearest = inTool.length > 0 ? inTool : candidates;
  // A description that is given outright wins over a docstring.
  const outright = nearest.filter(({ isDocstring }) => !isDocstring);
  const [first, ...others] = outright.length > 0 ? outright : nearest;
  if (!first) {
    return `The description of ${name} is not a docstring or a plain literal in its file. It is built when the file runs, or comes from another file, so change it there.`;
  }
  if (others.length > 0) {
    const lines = [first, ...others].map(({ line }) => line).join(', ');
    return `The same text is on lines ${lines}, so it is not clear which one describes ${name}.`;
  }
  if (twin !== undefined && !first.isInTool) {
    return `${name} shares the text on line ${first.line} with ${twin}, which would change too.`;
  }
  return first;
}

/** Writes descriptions into tool files, each only after its diff was asked for. */
export class WriteBack {
  readonly #services: Pick<Services, 'store' | 'variables'>;
  readonly #plans = new Map<string, { request: Request; change: Candidate }>();

  constructor(services: Pick<Services, 'store' | 'variables'>) {
    this.#services = services;
  }

  async plan(request: Request): Promise<CallOutput<'toolFiles.planWrite'>> {
    const { name, description: wanted } = request;
    const { tool, tools, file, python, baseFolder, secrets } = await this.#load(request);
    const present = tool.description ?? '';
    if (present === wanted) return { refusal: 'The file has this description already.' };
    if (present === '') return { refusal: `${name} has no description in its file to replace.` };
    if (wanted.trim() === '') return { refusal: 'An empty description is not written to a file.' };

    const excerpts = implementationOf(tool)?.excerpts ?? [];
    const entry = resolve(baseFolder, file);
    const paths = new Set([...excerpts.map((each) => resolve(baseFolder, each.file)), entry]);
    const candidates: Candidate[] = [];
    for (const path of paths) {
      if (path.split(sep).some((part) => /^((site|dist)-packages|node_modules)$/.test(part)))
        continue;
      const original = await readBytes(path, MAX_SOURCE_BYTES);
      const rewording = { path, bytes: original, present, wanted };
      const rewrites =
        languageOf(entry) === 'python'
          ? await pythonRewrites(rewording, (await findPython(entry, python, baseFolder)).file)
          : scriptRewrites(rewording);
      const own = excerpts.filter((each) => resolve(baseFolder, each.file) === path);
      for (const rewrite of rewrites) {
        const isInTool = own.some((excerpt) => holds(excerpt, rewrite.line));
        candidates.push({ ...rewrite, path, original, isInTool });
      }
    }
    const twin = tools.find((other) => other !== tool && other.description === present);
    const change = chooseLiteral(candidates, name, twin?.name);
    if (typeof change === 'string') return { refusal: change };

    const id = randomUUID();
    this.#plans.set(id, { request, change });
    for (const old of [...this.#plans.keys()].slice(0, -MAX_PLANS)) this.#plans.delete(old);
    const { path, before, after } = change;
    const options = { headerOptions: FILE_HEADERS_ONLY, stripTrailingCr: true };
    const patch = createTwoFilesPatch(path, path, before, after, undefined, undefined, options);
    return { id, file: path, patch: new Masker(secrets).text(patch) };
  }

  async write(id: string): Promise<CallOutput<'toolFiles.write'>> {
    const plan = this.#plans.get(id);
    if (!plan) throw new InputError('This diff is out of date. Ask for it again.');
    const { path, original, bytes } = plan.change;
    this.#plans.delete(id);
    if (Buffer.compare(await readBytes(path, MAX_SOURCE_BYTES), original) !== 0) {
      throw new InputError(`${path} has changed since the diff was made. Nothing was written.`);
    }
    await writeTextFile(path, bytes);

    const { server } = plan.request;
    const { tool, tools, agentPath, secrets } = await this.#load(plan.request);
    const masker = new Masker(secrets);
    const masked = masker.value(tools);
    await this.#services.store.keepListing({ agentPath, server, tools: masked, at: Date.now() });
    return { description: masker.text(tool.description ?? '') };
  }

  /** The file is taken from the agent, and never from a trace's or a server's word. */
  async #load({ agentPath, server, name }: Request) {
    const { agent, path, name: agentName } = await readAgentFile(agentPath);
    const written = toolFilesOf(agent).get(server);
    if (!written) throw new InputError(`${agentName} has no tool file named ${server}.`);
    const { server: settings, secrets } = resolveServer(
      toolFileServer(written),
      this.#services.variables,
    );
    const [, file = '', , python] = settings.args ?? [];
    const baseFolder = dirname(path);
    const { tools } = await checkServer({ name: server, server: settings, baseFolder }).catch(
      refuseMasked(secrets),
    );
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw new InputError(`${server} no longer has a tool named ${name}.`);
    return { tool, tools, file, python, baseFolder, secrets, agentPath: path };
  }
}

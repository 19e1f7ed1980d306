import { UriTemplate } from '@modelcontextprotocol/client';
import type { z } from 'zod';
import { listOf } from '../../shared/catalogue/schema-shapes.ts';
import {
  promptSchema,
  resourceSchema,
  templateSchema,
  type Passage,
  type PromptList,
  type ResourceList,
} from '../../shared/catalogue/server-details.ts';
import { isJsonObject, stringOf, type JsonObject } from '../../shared/json.ts';
import { formatDuration } from '../../shared/text.ts';
import { withInput } from './asks/input-rounds.ts';
import type { ServerRequests } from './asks/server-requests.ts';
import { rpcErrorText } from './causes.ts';
import type { Connection, RequestContext } from './connection.ts';
import { excerptOf, readContent } from './content.ts';
import { readPages } from './pages.ts';

function variablesOf(template: string): string[] {
  try {
    return [...new Set(new UriTemplate(template).variableNames)];
  } catch {
    // Reading it says what is wrong with it.
    return [];
  }
}

/** The heading has the address, so a text needs none of the wording that a model is given. */
function resourcePassage(resource: JsonObject): Passage {
  const heading = [resource.uri, resource.mimeType].filter(Boolean).join(' · ');
  const { content, attachments } = readContent({ type: 'resource', resource });
  const prefix = `[Resource ${stringOf(resource.uri)}]\n`;
  const bare = content.map((part) =>
    part.type === 'text' && part.text.startsWith(prefix)
      ? { ...part, text: part.text.slice(prefix.length) }
      : part,
  );
  return { heading, content: attachments.length > 0 ? [] : bare, attachments };
}

/** Lists and reads a server's resources and prompts, for the user. */
export class Browser {
  readonly #connection: Connection;
  readonly #requests: ServerRequests;
  readonly #timeoutMs: number;

  constructor(connection: Connection, requests: ServerRequests, timeoutMs: number) {
    this.#connection = connection;
    this.#requests = requests;
    this.#timeoutMs = timeoutMs;
  }

  async resources(): Promise<ResourceList> {
    const fixed = await this.#list('resources/list', 'resources', resourceSchema);
    const open = await this.#list('resources/templates/list', 'resourceTemplates', templateSchema);
    return {
      resources: fixed.items,
      templates: open.items.map((each) => ({ ...each, variables: variablesOf(each.uriTemplate) })),
      warnings: [...fixed.warnings, ...open.warnings],
    };
  }

  async prompts(): Promise<PromptList> {
    const { items, warnings } = await this.#list('prompts/list', 'prompts', promptSchema);
    return { prompts: items, warnings };
  }

  /** With `variables`, the address is a template. */
  async read(address: string, variables?: Record<string, string>): Promise<Passage[]> {
    const uri = variables ? new UriTemplate(address).expand(variables) : address;
    return (await this.#get('resources/read', { uri }, 'contents')).map(resourcePassage);
  }

  async prompt(name: string, args: Record<string, string>): Promise<Passage[]> {
    const messages = await this.#get('prompts/get', { name, arguments: args }, 'messages');
    return messages.map(({ role, content }) => ({
      heading: stringOf(role),
      ...readContent(content),
    }));
  }

  async #list<Item>(method: string, field: string, schema: z.ZodType<Item>) {
    const pages = await this.#inTime((context) =>
      readPages(this.#connection, { method, field }, context),
    );
    // By their text, so that a page which comes twice is listed once.
    const entries = new Map(pages?.entries.map((entry) => [JSON.stringify(entry), entry]));
    const warnings = pages?.notes.map(({ message }) => message) ?? [];
    const items = [...entries.values()].flatMap((entry) => {
      const { data } = schema.safeParse(entry);
      if (!data) warnings.push(`A malformed entry of ${method} was left out: ${excerptOf(entry)}`);
      return data ? [data] : [];
    });
    return { items, warnings };
  }

  async #get(method: string, params: JsonObject, field: string): Promise<JsonObject[]> {
    const { result, error } = await this.#inTime((context) =>
      withInput(
        (input) => this.#connection.request(method, { ...params, ...input }, context),
        this.#requests,
        context,
      ),
    );
    if (error) throw new Error(rpcErrorText(error));
    if (isJsonObject(result) && field in result) return listOf(result[field]).filter(isJsonObject);
    throw new Error(`The server's answer to ${method} has no "${field}": ${excerptOf(result)}`);
  }

  async #inTime<Value>(work: (context: RequestContext) => Promise<Value>): Promise<Value> {
    const signal = AbortSignal.timeout(Math.ceil(this.#timeoutMs));
    try {
      return await work({ step: null, signal });
    } catch (cause) {
      const silence = `The server gave no answer within ${formatDuration(this.#timeoutMs)}.`;
      throw new Error(signal.aborted ? silence : this.#connection.link.explain(cause), { cause });
    }
  }
}

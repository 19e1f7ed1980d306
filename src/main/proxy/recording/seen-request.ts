import { MASK } from '../../../shared/agent/masked.ts';
import { isJsonObject, jsonOrNothing } from '../../../shared/json.ts';
import type { WireApi } from '../../../shared/wire/wire.ts';
import { secretsInValue } from '../../secrets/find-secrets.ts';
import { Masker } from '../../secrets/masker.ts';
import { decodeBody } from '../encoding.ts';
import type { Header } from '../headers.ts';

const SECRET_NAME =
  /auth|cookie|credential|password|^sig$|(?:^|[-_])(?:api[-_]?|access[-_]?)?(?:key|token|secret|signature)$/i;
/** Named like a secret, but only a label. */
const HARMLESS_NAME = /^idempotency-key$|^www-authenticate$/i;

/** A request to a model as the proxy sends it on, secrets and all. */
export interface SeenRequest {
  api: WireApi;
  at: number;
  origin: string;
  session: { id: string; label: string } | undefined;
  url: string;
  /** As in an agent file. A recording has none. */
  baseUrl: string | undefined;
  traceLabel: string | undefined;
  headers: Header[];
  body: Uint8Array;
  /** The body as the agent sent it, if edits were then applied. */
  unedited?: string;
}

const isSecret = (name: string) => SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);

/** A provider that calls an MCP server itself is given that server's credentials in the body. */
function secretsInBody(text: string): string[] {
  const body = /"(?:authorization|authorization_token|headers)"/.test(text) && jsonOrNothing(text);
  if (!isJsonObject(body)) return [];
  return [body.tools, body.mcp_servers]
    .flat()
    .filter(isJsonObject)
    .flatMap((server) => [
      server.authorization,
      server.authorization_token,
      ...Object.values(isJsonObject(server.headers) ? server.headers : {}),
    ])
    .flatMap((value) => (typeof value === 'string' ? secretsInValue('key', value) : []));
}

function secretsInHead({ url, headers }: SeenRequest): string[] {
  const query = new URLSearchParams(url.replace(/^[^?]*/, ''));
  return [...headers, ...query]
    .filter(([name]) => isSecret(name))
    .flatMap(([, value]) => secretsInValue('key', value));
}

/** The body's text, and the masker for all that is stored of this exchange. */
export function unseal(seen: SeenRequest): { text: string; masker: Masker } {
  const text = decodeBody(seen.body, seen.headers).toString();
  const masker = new Masker([...secretsInHead(seen), ...secretsInBody(text)]);
  return { text, masker };
}

export function maskedHeaders(headers: readonly Header[], masker: Masker): Record<string, string> {
  const byName = Map.groupBy(headers, ([name]) => name.toLowerCase());
  return Object.fromEntries(
    [...byName].map(([name, all]) => [
      name,
      isSecret(name) ? MASK : masker.text(all.map(([, value]) => value).join(', ')),
    ]),
  );
}

export function maskedUrl(url: string, masker: Masker): string {
  const hide = (pair: string, start: string, name: string) =>
    isSecret(name) ? `${start}${name}=${MASK}` : pair;
  return masker.text(url.replace(/([?&])([^=&]+)=[^&]*/g, hide));
}

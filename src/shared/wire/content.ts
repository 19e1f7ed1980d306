import { isJsonObject, type JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import type { ContentPart, Message } from '../trace/message.ts';
import { asText, objectOr, stringOr } from './values.ts';

export const DATA_URL = /^data:([^;,]+);base64,/;
const SHOWN_LENGTH = 2000;

function imageOf(block: JsonObject): ContentPart | null {
  const source = isJsonObject(block.source) ? block.source : block;
  const mimeType = stringOr(source.media_type ?? source.mimeType ?? source.mime_type);
  if (mimeType && typeof source.data === 'string') {
    return { type: 'image', mimeType, data: source.data };
  }
  const url = stringOr(objectOr(block.image_url).url ?? block.image_url ?? source.url);
  const [start, type] = DATA_URL.exec(url) ?? [];
  return start && type ? { type: 'image', mimeType: type, data: url.slice(start.length) } : null;
}

function knownPart(block: unknown): ContentPart | null {
  if (!isJsonObject(block)) return { type: 'text', text: asText(block) };
  const type = stringOr(block.type);
  const text = type === 'refusal' ? block.refusal : block.text;
  if (typeof text === 'string') return { type: 'text', text };
  return /image|screenshot/.test(type) ? imageOf(block) : null;
}

/** A file, a sound or a remote image is named in text. Nothing is ever fetched. */
function standIn(block: unknown): ContentPart {
  const json = asText(block);
  const { type, filename, title } = objectOr(block);
  if (json.length <= SHOWN_LENGTH || typeof type !== 'string') return { type: 'text', text: json };
  const name = clip(stringOr(filename ?? title), 200);
  return { type: 'text', text: `[${type}${name && ` ${name}`}, ${json.length} characters]` };
}

function blocksOf(content: unknown): unknown[] {
  return [content].flat().filter((block) => block !== null && block !== undefined);
}

/** Text and images, in the spelling of any of the three APIs. */
export function contentOf(content: unknown): ContentPart[] {
  return blocksOf(content).map((block) => knownPart(block) ?? standIn(block));
}

/** To spread into a message: the blocks that `contentOf` could only name. */
function unreadIn(content: unknown): Pick<Message, 'providerFields'> {
  const unread = blocksOf(content).filter((block) => knownPart(block) === null);
  return unread.length > 0 ? { providerFields: { unread } } : {};
}

/** A message of the system or of the user. A role that is not known counts as the user's. */
export function spokenMessage(role: unknown, content: unknown): Message {
  const isSystem = role === 'system' || role === 'developer';
  return { role: isSystem ? 'system' : 'user', parts: contentOf(content), ...unreadIn(content) };
}

export function resultMessage(callId: unknown, content: unknown, isError = false): Message {
  return {
    role: 'tool',
    parts: [{ type: 'result', callId: asText(callId), content: contentOf(content), isError }],
    ...unreadIn(content),
  };
}

/** A custom tool takes free text, which is shown as its one argument. */
export function freeTextArguments(input: unknown): string {
  return JSON.stringify({ input: asText(input) });
}

import type { JsonSchemaValidator } from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { clip, plural } from '../../shared/text.ts';
import type { ContentPart } from '../../shared/trace/message.ts';
import type { ToolDefinition, ToolResult } from '../../shared/trace/tool.ts';
import { rpcErrorText } from './causes.ts';

const EXCERPT_LENGTH = 500;

const optionalText = z.string().nullish();
const imageType = z.string().regex(/^image\/[\w.+-]+$/);

function text(value: string): ContentPart {
  return { type: 'text', text: value };
}

function leftOut(what: string, mimeType: string | null | undefined, base64: string): ContentPart {
  const size = plural(Buffer.byteLength(base64, 'base64'), 'byte');
  return text(`[${what} (${mimeType ?? 'unknown type'}, ${size}) cannot be shown as text.]`);
}

const resourceSchema = z.union([
  z
    .object({ uri: z.string(), text: z.string() })
    .transform((file) => text(`[Resource ${file.uri}]\n${file.text}`)),
  z
    .object({ mimeType: imageType, blob: z.string() })
    .transform(({ mimeType, blob }): ContentPart => ({ type: 'image', mimeType, data: blob })),
  z
    .object({ uri: z.string(), mimeType: optionalText, blob: z.string() })
    .transform(({ uri, mimeType, blob }) => leftOut(`Resource ${uri}`, mimeType, blob)),
]);

const blockSchema = z.union([
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), mimeType: imageType, data: z.string() }),
  z
    .object({ type: z.literal('audio'), mimeType: optionalText, data: z.string() })
    .transform(({ mimeType, data }) => leftOut('Audio', mimeType, data)),
  z
    .object({ type: z.literal('resource'), resource: resourceSchema })
    .transform(({ resource }) => resource),
  z
    .object({
      type: z.literal('resource_link'),
      uri: z.string(),
      name: optionalText,
      description: optionalText,
    })
    .transform(({ uri, name, description }) =>
      text([`[Link to resource ${uri}]`, name, description].filter(Boolean).join('\n')),
    ),
]);

function excerptOf(value: unknown): string {
  return clip(JSON.stringify(value) ?? 'nothing', EXCERPT_LENGTH);
}

function partOf(block: unknown): ContentPart {
  return (
    blockSchema.safeParse(block).data ?? text(`[Content of an unknown kind: ${excerptOf(block)}]`)
  );
}

const validators = new WeakMap<JsonObject, JsonSchemaValidator<unknown> | null>();

/** Null for a schema that cannot be compiled, which proves nothing about a result. */
function validatorOf(schema: JsonObject): JsonSchemaValidator<unknown> | null {
  if (!validators.has(schema)) {
    try {
      validators.set(schema, new AjvJsonSchemaValidator().getValidator(schema));
    } catch {
      validators.set(schema, null);
    }
  }
  return validators.get(schema) ?? null;
}

function outputFault({ outputSchema }: ToolDefinition, structured: unknown): string | null {
  if (!outputSchema) return null;
  if (structured === undefined) {
    return 'The tool ran, but gave no structured result, which its output schema requires.';
  }
  const check = validatorOf(outputSchema)?.(structured);
  if (!check || check.valid) return null;
  return `The tool ran, but its result does not match its output schema: ${check.errorMessage}`;
}

export function errorResult(message: string): ToolResult {
  return { content: [text(message)], isError: true };
}

/** Reads the JSON-RPC response to a call. */
export function toolResultOf({ result, error }: JsonObject, tool: ToolDefinition): ToolResult {
  if (error) return errorResult(rpcErrorText(error));
  if (isJsonObject(result) && result.resultType === 'input_required') {
    return errorResult('The tool asked for more input, which Loopscope cannot give it.');
  }
  if (!isJsonObject(result) || !('content' in result || 'structuredContent' in result)) {
    return errorResult(`The server's answer is not a tool result: ${excerptOf(result)}`);
  }
  const content = [result.content ?? []].flat().map(partOf);
  // Null is a value only for a tool that promises a structured result.
  const structured = tool.outputSchema
    ? result.structuredContent
    : (result.structuredContent ?? undefined);
  const hasText = content.some((part) => part.type === 'text' && part.text !== '');
  if (structured !== undefined && !hasText) content.push(text(JSON.stringify(structured)));
  const fault = result.isError === true ? null : outputFault(tool, structured);
  return {
    content: fault === null ? content : [text(fault), ...content],
    ...(structured !== undefined && { structured }),
    isError: result.isError === true || fault !== null,
  };
}

import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import type { Note } from '../../shared/trace/decision.ts';
import type { ToolDefinition, ToolResult } from '../../shared/trace/tool.ts';
import { tracebackIn } from '../../shared/tool-files/implementation.ts';
import { boundedChecker } from '../agent/bounded-schema.ts';
import { rpcErrorText } from './causes.ts';
import { excerptOf, readContent } from './content.ts';

const checkOutput = boundedChecker((schema) => new AjvJsonSchemaValidator().getValidator(schema));

/** Null for a schema that cannot be used, which proves nothing about a result. */
function checked(schema: JsonObject, structured: unknown) {
  try {
    return checkOutput(schema, structured);
  } catch {
    return null;
  }
}

function outputFault({ outputSchema }: ToolDefinition, structured: unknown): string | null {
  if (!outputSchema) return null;
  if (structured === undefined) {
    return 'The tool gave no structured result, which its output schema requires.';
  }
  const check = checked(outputSchema, structured);
  if (!check || check.valid) return null;
  return `The result does not match the tool's output schema: ${check.errorMessage}`;
}

/** The result stands, since the tool has run, and the model may well make sense of it. */
export function outputNotes(tool: ToolDefinition, { structured, isError }: ToolResult): Note[] {
  const message = isError ? null : outputFault(tool, structured);
  return message === null ? [] : [{ code: 'output-mismatch', severity: 'warning', message }];
}

export function errorResult(message: string): ToolResult {
  return { content: [{ type: 'text', text: message }], isError: true };
}

/** Reads the JSON-RPC response to a call. */
export function toolResultOf({ result, error }: JsonObject, tool: ToolDefinition): ToolResult {
  if (error) return errorResult(rpcErrorText(error));
  if (!isJsonObject(result) || !('content' in result || 'structuredContent' in result)) {
    return errorResult(`The server's answer is not a tool result: ${excerptOf(result)}`);
  }
  const { content, attachments } = readContent(result.content);
  // Null is a value only for a tool that promises a structured result.
  const structured = tool.outputSchema
    ? result.structuredContent
    : (result.structuredContent ?? undefined);
  const hasText = content.some((part) => part.type === 'text' && part.text !== '');
  if (structured !== undefined && !hasText) {
    content.push({ type: 'text', text: JSON.stringify(structured) });
  }
  return {
    content,
    ...(attachments.length > 0 && { attachments }),
    ...(structured !== undefined && { structured }),
    isError: result.isError === true,
    ...tracebackIn(result),
  };
}

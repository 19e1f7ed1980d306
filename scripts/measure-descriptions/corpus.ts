import { z } from 'zod';
import { SetupError } from '../../bin/launcher/messages.js';
import { decodeText, MEGABYTE, readBytes } from '../../src/main/files/text-file.ts';
import { messageOf } from '../../src/shared/errors.ts';
import type { Case } from '../../src/shared/experiment/plan.ts';
import { describeIssues } from '../../src/shared/issues.ts';
import { chatToolSchema } from '../../src/shared/suite/chat-form.ts';
import { serverToolsOf } from '../../src/shared/suite/from-chat.ts';
import { caseOf } from '../../src/shared/suite/suite-plan.ts';
import type { ServerTool } from '../../src/shared/trace/tool.ts';

const MAX_CORPUS_BYTES = 50 * MEGABYTE;

const rowSchema = z.object({
  prompt: z.string(),
  tools: z.array(chatToolSchema),
  expected_tool: z.string().nullable(),
});

export interface Corpus {
  tools: ServerTool[];
  cases: Case[];
}

function readRow(line: string, place: string): z.infer<typeof rowSchema> {
  try {
    return rowSchema.parse(JSON.parse(line));
  } catch (error) {
    const cause = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
    throw new SetupError(`${place} is not a case: ${cause}.`);
  }
}

/** JSON Lines of `{prompt, tools, expected_tool}`, with the same tools on every line. */
export async function readCorpus(path: string): Promise<Corpus> {
  const text = await readBytes(path, MAX_CORPUS_BYTES)
    .then((bytes) => decodeText(bytes, path))
    .catch((error: unknown) => Promise.reject(new SetupError(messageOf(error))));
  const rows = text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? [readRow(line, `${path}, line ${index + 1},`)] : []));
  const [first] = rows;
  if (!first) throw new SetupError(`${path} has no cases.`);
  if (new Set(rows.map(({ tools }) => JSON.stringify(tools))).size > 1) {
    throw new SetupError(`Every case in ${path} must offer the same tools.`);
  }
  const tools = serverToolsOf(first.tools);
  const cases = rows.map((row) =>
    caseOf({ prompt: row.prompt, expect: row.expected_tool }, tools, {}),
  );
  return { tools, cases };
}

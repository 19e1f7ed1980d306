import { editsSchema, type Edits } from '../../shared/agent/agent.ts';
import { InputError } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { MAX_EDITS_FILE_BYTES } from '../../shared/limits.ts';
import { parseJsonText } from '../files/json-text.ts';
import { readTextFile } from '../files/text-file.ts';

export async function readEditsFile(path: string): Promise<Edits> {
  const text = await readTextFile(path, MAX_EDITS_FILE_BYTES);
  const parsed = editsSchema.safeParse(parseJsonText(text, path));
  if (parsed.success) return parsed.data;
  throw new InputError(
    `${path} is not a valid edits file: ${describeIssues(parsed.error)}. It should look like {"get_weather": {"description": "..."}}.`,
  );
}

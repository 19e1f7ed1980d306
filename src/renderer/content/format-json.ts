import { format } from 'jsonc-parser';

/** Indenting a longer text would hold the page for seconds. */
const MAX_FORMATTED_LENGTH = 5_000_000;

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Changes only white space, so big integers, escapes and repeated keys stay as they were sent. */
function indent(json: string): string {
  // The library's `applyEdits` copies the whole text for each edit, too slowly for a large body.
  const pieces: string[] = [];
  let done = 0;
  for (const edit of format(json, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' })) {
    pieces.push(json.slice(done, edit.offset), edit.content);
    done = edit.offset + edit.length;
  }
  return pieces.join('') + json.slice(done);
}

/** Indents JSON, or the JSON in each `data:` line of an event stream. Other text is left alone. */
export function formatJson(text: string): string {
  if (text.length > MAX_FORMATTED_LENGTH) return text;
  if (isJson(text)) return indent(text);
  return text.replace(/^(data: ?)(.+)$/gm, (line, field: string, data: string) =>
    isJson(data) ? field + indent(data) : line,
  );
}

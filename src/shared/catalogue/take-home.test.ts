import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { editsSchema } from '../agent/agent.ts';
import { applyEdit } from '../agent/apply-edit.ts';
import { definitionFile, editsFile, patchFile } from './take-home.ts';

const inputSchema = { type: 'object', properties: { city: { type: 'string' } } };
const EDIT = {
  name: 'forecast',
  description: 'Rain, "snow" and 天気\r\n--- a/other\n@@ -1 +1 @@\n\\ No newline',
  parameters: { city: 'Where' },
};

test.each(['get_weather', '../up/and over', '-o\n+++ b/x', '天気'])(
  'the patch for %j applies with patch',
  (name) => {
    const folder = mkdtempSync(join(tmpdir(), 'loopscope-patch-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const definition = { name, description: 'Get weather', inputSchema };
    const { fileName, text } = definitionFile(definition);
    expect(fileName).toMatch(/^\w[\w-]*\.json$/);
    writeFileSync(join(folder, fileName), text);
    execFileSync('patch', ['-p1'], { cwd: folder, input: patchFile(definition, EDIT)?.text });
    const patched = JSON.parse(readFileSync(join(folder, fileName), 'utf8'));
    expect(patched).toEqual(applyEdit(definition, EDIT));
  },
);

test('an edit that only hides has an edits file but no patch', () => {
  expect(patchFile({ name: 'a', inputSchema }, { hidden: true })).toBeNull();
  const edits = { a: { hidden: true }, b: EDIT };
  expect(editsSchema.parse(JSON.parse(editsFile('a', edits).text))).toEqual(edits);
});

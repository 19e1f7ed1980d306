import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASE_FILES, CONVERSATION_FILES } from '../../../scripts/fuzz/samples/conversations.ts';
import { CHAT_TOOLS } from '../../../scripts/fuzz/samples/sample.ts';
import { SPAN_FILES } from '../../../scripts/fuzz/samples/span-files.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import { openImports } from '../importers/testing/import-text.ts';
import { installPath } from '../install-paths.ts';
import { lintFile } from '../lint/lint-file.ts';
import { readUserPrices } from '../prices/price-file.ts';
import { readConfigDocument } from '../server-configs/config-document.ts';
import { readCases } from '../suites/import/read-cases.ts';
import { readSuiteFile } from '../suites/suite-file.ts';
import { scratchFolder } from '../testing/scratch.ts';

const WORDS = 'Déjà vu, 天気 ☂️';
const indented = (value: unknown) => JSON.stringify(value, null, 2);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

/** The file's name, and its bytes. */
const WAYS: [string, (text: string) => string | Buffer][] = [
  ['with a BOM.txt', (text) => `\uFEFF${text}`],
  ['UTF-16 LE.JSON', (text) => utf16(`\uFEFF${text}`)],
  ['UTF-16 BE.csv', (text) => utf16(`\uFEFF${text}`).swap16()],
  ['UTF-16 with no mark', (text) => utf16(text)],
  ['CRLF é.json.bak', (text) => text.replaceAll('\n', '\r\n')],
  ['blank lines around.md', (text) => `\n \n${text}\n\n\t\n`],
];
const SPREAD: (typeof WAYS)[number] = ['blank lines', (text) => text.replaceAll('\n', '\n\n')];

async function expectSame(text: string, read: (path: string) => unknown, ways = [...WAYS, SPREAD]) {
  const folder = scratchFolder();
  const readAs = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return read(join(folder, name));
  };
  const clean = await readAs('clean.json', text);
  for (const [name, save] of ways) expect(await readAs(name, save(text)), name).toEqual(clean);
  return clean;
}

const casesIn = (path: string) => readCases(readFileSync(path), 'cases').cases;

test.each<[string, string, (path: string) => unknown]>([
  [
    'an agent',
    indented({ model: { api: 'builtin' }, system: WORDS }),
    async (path) => (await readAgentFile(path)).agent,
  ],
  ['edits', indented({ weather: { description: WORDS } }), readEditsFile],
  [
    'a suite',
    indented({ agent: 'a.json', cases: [{ prompt: WORDS, expect: null }] }),
    async (path) => (await readSuiteFile(path)).suite,
  ],
  ['cases in CSV', `prompt,expect\n"${WORDS}",weather\nHi,none`, casesIn],
  ['cases under a title', `Our cases;\nPROMPT;Expect\n${WORDS};weather`, casesIn],
  [
    'cases in JSONL',
    `${CASE_FILES[1]?.write(CASE_FILES[1].value)}`.replace('Oslo?', WORDS),
    casesIn,
  ],
  ['tools to lint', indented(CHAT_TOOLS).replace('weather', WORDS), lintFile],
  ['prices', indented({ '*': { [WORDS]: { input: 1, output: 2 } } }), readUserPrices],
  [
    'MCP servers',
    indented({ mcpServers: { sky: { command: WORDS } } }),
    async (path) => (await readConfigDocument({ path })).entries,
  ],
])('reads %s however the file was saved', async (_name, text, read) => {
  expect(JSON.stringify(await expectSame(text, read))).toContain(WORDS);
});

test('every import gives the same traces however the file was saved', async () => {
  const { add } = openImports();
  // A trace's id is the hash of its content.
  const idsIn = (path: string) => {
    const { traces, problems } = add(readFileSync(path));
    expect(problems).toEqual([]);
    return traces.map(({ id }) => id);
  };
  for (const { value, write } of [...CONVERSATION_FILES, ...SPAN_FILES]) {
    const text = String(write(value));
    // In a log of plain text, a blank line is part of a message.
    const ways = /^[[{]/.test(text) ? [...WAYS, SPREAD] : WAYS;
    expect(await expectSame(text, idsIn, ways)).toHaveLength(1);
  }
  const recorded = installPath('resources', 'samples', 'umbrella-tools.loopscope');
  expect(await expectSame(readFileSync(recorded, 'utf8'), idsIn)).toHaveLength(1);
});

test('a formula in a sheet stays text', () => {
  const prompts = ['=SUM(A1:A2)', '+1', '-1', '@cmd'];
  const sheet = Buffer.from(`prompt,expect\n${prompts.map((each) => `${each},add`).join('\n')}`);
  expect(readCases(sheet, 'sheet').cases).toEqual(
    prompts.map((prompt) => ({ prompt, expect: 'add' })),
  );
});

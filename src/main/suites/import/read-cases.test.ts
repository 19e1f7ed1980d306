import { expect, test } from 'vitest';
import { readCases } from './read-cases.ts';

const read = (text: string) => readCases(Buffer.from(text), 'cases');
const CASES = [
  { prompt: 'Rain in Oslo, or not?', expect: 'get_weather', arguments: { city: 'Oslo' } },
  { prompt: 'Thanks', expect: null },
];
const ROWS = '"Rain in Oslo, or not?",get_weather,"{""city"":""Oslo""}"\nThanks,none,\n';
const LINES = CASES.map((written) => JSON.stringify(written));

test.each([
  ['CSV', `prompt,expect,arguments\n${ROWS}`],
  ['other column names', `User Query,Expected Tool,Args\n${ROWS}`],
  ['a title, a comment and blank rows', `My cases\n\nprompt,tool,args\n# the first\n,,\n${ROWS}\n`],
  ['a BOM and CRLF', `\uFEFF"prompt","expect","args"\n${ROWS}`.replaceAll('\n', '\r\n')],
  [
    'semicolons',
    'sep=;\nquestion;label;args\nRain in Oslo, or not?;get_weather;{"city":"Oslo"}\nThanks;-\n',
  ],
  [
    'tabs and an empty first cell',
    'args\tprompt\texpect\n{"city":"Oslo"}\tRain in Oslo, or not?\tget_weather\n\tThanks\t\n',
  ],
  ['JSONL', `${LINES.join('\n')}\n`],
  ['JSONL with comments', `# cases\n${LINES.join('\r\n\r\n// next\r\n')}`],
  ['a code fence', `\`\`\`jsonl\n${LINES.join('\n')}\n\`\`\`\n`],
  ['an array', JSON.stringify(CASES, null, 2)],
  ['a suite', JSON.stringify({ agent: 'a.json', cases: CASES })],
  [
    'expected calls',
    `{"input":"Rain in Oslo, or not?","expected_tool_calls":[{"function":{"name":"get_weather","arguments":"{\\"city\\":\\"Oslo\\"}"}}]}
     {"input":"Thanks","expected_tool_calls":[]}`,
  ],
])('reads %s', (_kind, text) => {
  expect(read(text).cases).toEqual(CASES);
});

test('reads UTF-16', () => {
  const bytes = Buffer.from(`\uFEFFprompt,expect,args\n${ROWS}`, 'utf16le');
  expect(readCases(bytes, 'cases').cases).toEqual(CASES);
});

test('keeps ids, contexts and tools, and says what it left out', () => {
  const tool = { name: 'none', description: 'Does nothing', inputSchema: { type: 'object' } };
  const row = { id: 7, system: 'Be brief', query: 'Rest', tools: [tool], tool: 'none', score: 1 };
  expect(read(JSON.stringify(row))).toEqual({
    cases: [
      {
        id: 7,
        messages: [
          { role: 'system', content: 'Be brief' },
          { role: 'user', content: 'Rest' },
        ],
        expect: 'none',
        tools: [
          {
            type: 'function',
            function: { name: 'none', description: 'Does nothing', parameters: { type: 'object' } },
          },
        ],
      },
    ],
    notes: ['Not imported: score.'],
  });
  expect(read('prompt,expect\n#1 hit?,\n')).toEqual({
    cases: [{ prompt: '#1 hit?', expect: null }],
    notes: ['An empty expected tool was read as no call, in 1 case.'],
  });
});

test.each([
  ['', 'it has no cases'],
  ['prompt,expect\n# rain, snow\nHi,', 'line 2: this could be a comment or a case'],
  ['a,b\n1,2', 'line 1: no header names'],
  ['prompt,expect\n"two\r\nlines",a\n\nRain, or not?,b', 'line 5: it has 3 cells'],
  ['Title\nprompt,expect\nok,a\n"open,b\nmore,c', 'line 4: a quotation mark is never closed'],
  ['prompt,expect\n,a\nalone', 'line 2: it has no prompt; line 3: it names no expected tool'],
  ['prompt,expect,args\nRain,a,{city', 'line 2: the value of arguments is not valid JSON'],
  [`${LINES[0]}\n\n{"prompt": "x", "expect": }\n`, /line 3: .*value expected at line 3, column 27/],
  [`${LINES[0]}\n{"prompt": "x"\n${LINES[1]}`, 'line 2: the record is not valid JSON'],
  [`# one\n[\n${LINES[0]},\n{"prompt": "x"}\n]`, 'line 4: it names no expected tool'],
  ['{"prompt": "x", "expect": ["a", "b"]}', 'line 1: it expects several calls'],
])('refuses %j, naming the line', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

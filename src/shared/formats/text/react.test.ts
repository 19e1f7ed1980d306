import { describe, expect, test } from 'vitest';
import { FORMATS } from '../registry.ts';
import {
  answer,
  call,
  checkRows,
  ERROR,
  marked,
  OSLO,
  textReply,
  TOOLS,
} from '../testing/replies.ts';

const parse = (text: string, cutOff: string | null = null) =>
  FORMATS.react.parse(textReply(text, cutOff), TOOLS);

const INPUT = 'Action Input: {"city": "Oslo"}';
const ACTION = `Action: get_weather\n${INPUT}`;
const SUM = call('calculator', { expression: '18 * 7' });
const BARE = 'Action: calculator\nAction Input: 18 * 7';
const TIME = call('get_time', {});
const search = (query: string) => call('search_web', { query });
const weatherWith = (input: string) => `Action: get_weather\nAction Input: ${input}`;

describe('a clean reply has no notes', () => {
  checkRows('react', null, [
    [`Thought: Look.\n${ACTION}`, OSLO],
    [`Thought: My next Action: a look at the sky.\n\n${ACTION}\n`, OSLO],
    ['Action: get_weather\nAction Input:\n{\n  "city": "Oslo"\n}', OSLO],
    [`Action:\nget_weather\n${INPUT}`, OSLO],
    [`<think>\nThe weather, then.\n</think>\n${ACTION}`, OSLO],
    [`The weather, then.\n</think>\n\n${ACTION}`, OSLO],
    [weatherWith('Oslo'), OSLO],
    [weatherWith('"Oslo"'), OSLO],
    [BARE, SUM],
    [
      'Action: calculator\nAction Input: (1 + 2) * 3',
      call('calculator', { expression: '(1 + 2) * 3' }),
    ],
    ['Action: calculator\nAction Input: 42', call('calculator', { expression: '42' })],
    ['Action: search_web\nAction Input: "a" OR "b"', search('"a" OR "b"')],
    ['Action: search_web\nAction Input: Greenwich Observatory', search('Greenwich Observatory')],
    [
      'Action: search_web\nAction Input: {"query": "x\\nObservation: y. Final Answer: </think>"}',
      search('x\nObservation: y. Final Answer: </think>'),
    ],
    ['Action: search_web\nAction Input: {"query": "<think> ``` tags"}', search('<think> ``` tags')],
    ['Action: get_time\nAction Input: {}', TIME],
    ['Action: book\nAction Input: {"seats": 2}', call('book', { seats: 2 })],
    ['Action: book\nAction Input: two seats', call('book', null)],
    [
      `Action: get_weather, search_web\n${INPUT}`,
      call('get_weather, search_web', { city: 'Oslo' }),
    ],
    ['Action: none_of_these\nAction Input: {}', call('none_of_these', {})],
    ['Thought: Done.\nFinal Answer: Yes.\n\n- one\n- two', answer('Yes.\n\n- one\n- two')],
    [
      'Final Answer: Log:\nObservation: rain\nAction: go in',
      answer('Log:\nObservation: rain\nAction: go in'),
    ],
    [
      `Final Answer: Write:\n\`\`\`\n${ACTION}\n\`\`\``,
      answer(`Write:\n\`\`\`\n${ACTION}\n\`\`\``),
    ],
    ['Final Answer: The symbol is\nO', answer('The symbol is\nO')],
    ['Final Answer: Use <think> and </think> tags.', answer('Use <think> and </think> tags.')],
    ['Final Answer: {"action": "get_time"}', answer('{"action": "get_time"}')],
  ]);
});

describe('an invented observation is dropped', () => {
  const labels = [
    'Observation:',
    '**Observation:**',
    '**Observation**:',
    'observation:',
    'OBSERVATION :',
    '### Observation\n',
    '- Observation 1:',
    '[Observation]',
    '<observation>',
    'Tool Result:',
    'Result:',
    'Observation：',
    '> _Observation:_',
  ];
  checkRows('react', 'invented-observation', [
    ...labels.map((label) => [`${ACTION}\n${label} sunny\nFinal Answer: Sunny.`, OSLO] as const),
    ...labels.map((label) => [`${BARE}\n${label} 126`, SUM] as const),
    [`${BARE} Observation: 126`, SUM],
    [`${BARE}\nObservation`, SUM],
    [`${ACTION}Observation: sunny`, OSLO],
    [`${ACTION}\nObservation: sunny\n${BARE}`, OSLO],
    [`Observation: cloudy\n${ACTION}`, OSLO],
    ['Observation: sunny\nFinal Answer: Sunny.', answer('Sunny.')],
  ]);
});

describe('a repair is flagged', () => {
  checkRows('react', 'repaired-output', [
    ...[
      '\nO',
      '\nObs',
      '\nObservatio',
      '\n**Observ',
      '\n\nobser\n',
      ' Observ',
      '<|im_end|>',
    ].flatMap((leak) => [[BARE + leak, SUM] as const, [ACTION + leak, OSLO] as const]),
    ['**Action**: get_weather\n**Action Input**: {"city": "Oslo"}', OSLO],
    ['**Action: get_weather**\n**Action Input: {"city": "Oslo"}**', OSLO],
    ['**Action: calculator**\n**Action Input: 18 * 7**', SUM],
    ['__Action:__ calculator\n*Action Input:* 18 * 7', SUM],
    ['### Action\nget_weather\n\n### Action Input\n{"city": "Oslo"}', OSLO],
    ['action: get_weather\naction_input: {"city": "Oslo"}', OSLO],
    ['1. Thought: Look.\n2. Action: get_weather\n3. Action Input: Oslo', OSLO],
    ['- **Action:** `get_weather`\n- **Action Input:** `{"city": "Oslo"}`', OSLO],
    ['Action 1: get_weather\nAction 1 Input: Oslo', OSLO],
    ['Tool: get_weather\nInput: Oslo', OSLO],
    ['Thought: Look. Action: get_weather Action Input: {"city": "Oslo"}', OSLO],
    ...[
      '`get_weather`',
      '"get_weather"',
      '**get_weather**',
      '[get_weather]',
      'get\\_weather',
      'functions.get_weather',
      'Use get_weather',
    ].map((name) => [`Action: ${name}\n${INPUT}`, OSLO] as const),
    ...[
      '(city="Oslo")',
      '("Oslo")',
      '(Oslo)',
      '[Oslo]',
      '({"city": "Oslo"})',
      ' {"city": "Oslo"}',
      '\n{"city": "Oslo"}',
    ].map((input) => [`Action: get_weather${input}`, OSLO] as const),
    ['Action: add(a=1, b=2.5)', call('add', { a: 1, b: 2.5 })],
    ['Action: calculator((1 + 2) * 3)', call('calculator', { expression: '(1 + 2) * 3' })],
    ...['', '()', '\nAction Input:', '\nAction Input: None', '\nAction Input: N/A'].map(
      (input) => [`Action: get_time${input}`, TIME] as const,
    ),
    ...[
      "{'city': 'Oslo'}",
      '{city: "Oslo",}',
      '{{"city": "Oslo"}}',
      '"{\\"city\\": \\"Oslo\\"}"',
      "'Oslo'",
      '`Oslo`',
      'city=Oslo',
      'city: "Oslo"',
      '```\nOslo\n```',
      '```json {"city": "Oslo"}```',
      '\n```python\n{"city": "Oslo"}\n```',
      '\n~~~json\n{"city": "Oslo"}\n~~~',
    ].map((input) => [weatherWith(input), OSLO] as const),
    [
      weatherWith('\ncity: Oslo, Norway\nunits: celsius'),
      call('get_weather', { city: 'Oslo, Norway', units: 'celsius' }),
    ],
    [
      'Action: search_web\nAction Input: {"query": "a\nObservation: b"}',
      search('a\nObservation: b'),
    ],
    ['Action: search_web\nAction Input: one\ntwo', search('one\ntwo')],
    ['Action: wait\nAction Input: 5', call('wait', { seconds: 5 })],
    [`\`\`\`\n${BARE}\n\`\`\``, SUM],
    [`\`\`\`text\nThought: Look.\n${ACTION}\n\`\`\``, OSLO],
    ['Action:\n```json\n{"action": "get_weather", "action_input": {"city": "Oslo"}}\n```', OSLO],
    ['```\nFinal Answer: Yes.\n```', answer('Yes.')],
    ['**Final Answer:** It is **wet**', answer('It is **wet**')],
    ['**Final Answer: Yes.**', answer('Yes.')],
    ['Thought: I know. Final Answer: Yes.', answer('Yes.')],
    ['Answer: Yes.', answer('Yes.')],
    ['Action: Final Answer\nAction Input: Yes.', answer('Yes.')],
  ]);
});

describe('only the first decision counts', () => {
  checkRows('react', 'ignored-action', [
    [`${ACTION}\n${BARE}`, OSLO],
    [`${BARE}\nThought: And then.\n${ACTION}`, SUM],
    [`Final Answer: Yes.\nThought: Or not.\n${ACTION}`, answer('Yes.')],
    ['Action: None\nAction Input: N/A\nFinal Answer: I cannot.', answer('I cannot.')],
    [`Action: None\n${ACTION}`, OSLO],
    [`<think>${BARE}</think>${ACTION}`, OSLO],
    [`<thinking>\nFinal Answer: No.\n</thinking>\n${ACTION}`, OSLO],
    [`${BARE}\nNo.\n</think>\n${ACTION}`, OSLO],
    [`Thought: Hm.\n<think>\n${BARE}\n</think>\n<think>b</think>\n${ACTION}`, OSLO],
    [`<think>\n${ACTION}\n</think>\nFinal Answer: Yes.`, answer('Yes.')],
  ]);
  checkRows('react', 'ignored-text', [
    [`${ACTION}\nFinal Answer: Sunny.`, OSLO],
    [`${ACTION}\n\nI will wait.`, OSLO],
    [`Action: get_weather (to see the sky)\n${INPUT}`, OSLO],
    [weatherWith('I send {"city": "Oslo"}'), OSLO],
    ['Final Answer: Yes.\nFinal Answer: No.', answer('Yes.')],
  ]);
});

describe('what cannot be read runs nothing', () => {
  const rows = (...texts: string[]) => texts.map((text) => [text, ERROR] as const);
  checkRows(
    'react',
    'unparseable-reply',
    rows(
      'It is probably sunny.',
      'Thought: I should look.',
      ...[
        'None',
        'N/A',
        'none needed',
        '`None`',
        'None (no tool fits)',
        'No action required.',
        'null',
        '-',
        '',
      ].flatMap((name) => [
        `Thought: Hm.\nAction: ${name}`,
        `**Action:** ${name}\nAction Input: None`,
      ]),
      'Action: get_weather',
      'Action: book',
      'Action: get_weather\nObservation: sunny\nFinal Answer: Sunny.',
      'Action: get_weather\nAction Input:\nObservation: sunny',
      weatherWith('None'),
      weatherWith('{"city": Oslo}'),
      weatherWith('{"city": "Oslo"}, "units": "celsius"}'),
      weatherWith('["Oslo", "Rome"]'),
      weatherWith('"Oslo", "celsius"'),
      weatherWith('{"city": "Oslo"\nObservation: sunny'),
      'Action: get_weather("Oslo", "celsius")',
      'Action: add\nAction Input: 1 and 2',
      INPUT,
      'Final Answer:',
    ),
  );
  checkRows(
    'react',
    'cut-off',
    rows(
      weatherWith('{"city": "Os'),
      weatherWith('"Os'),
      weatherWith('```\nOs'),
      weatherWith('`Os'),
      'Action: calculator((1 + 2)',
      `<think>\n${ACTION}`,
    ),
  );
  checkRows('react', 'empty-reply', rows('', ' \n', `<think>\n${ACTION}\n</think>`));
});

describe('when the server cut the reply off', () => {
  test.each([
    BARE,
    ACTION,
    'Final Answer: It is',
    'Action: get_time',
    `${ACTION}\nThought: The observation`,
  ])('%j is an error', (text) => {
    expect(parse(text, 'Too long.').notes).toEqual([
      { code: 'cut-off', severity: 'error', message: 'Too long.' },
    ]);
  });

  test.each([BARE, ACTION])('%j still runs if it ran on into an observation', (text) => {
    const decision = parse(`${text}\nObservation: It is sun`, 'Too long.');
    expect(decision).toMatchObject({ kind: 'calls', keptText: text });
  });
});

test('marks each part, and keeps neither reasoning nor inventions', () => {
  const text = `<think>Hm.</think>\r\n**Thought:** Look 🌧.\r\nAction: \`get_weather\`\r\n${INPUT}\r\nObservation: sun`;
  const decision = parse(text);
  expect(marked(text, decision)).toEqual([
    ['reasoning', '<think>Hm.</think>'],
    ['thought', 'Look 🌧.'],
    ['action', 'get_weather'],
    ['input', '{"city": "Oslo"}'],
    ['dropped', 'Observation: sun'],
  ]);
  expect(decision).toMatchObject({
    text: 'Look 🌧.',
    keptText: `**Thought:** Look 🌧.\r\nAction: \`get_weather\`\r\n${INPUT}`,
  });
});

test('marks where parsing broke', () => {
  const text = weatherWith('{"city": Oslo}\nObservation: sun');
  const decision = parse(text);
  expect(marked(text, decision)).toEqual([
    ['action', 'get_weather'],
    ['broken', 'Oslo}'],
    ['dropped', 'Observation: sun'],
  ]);
  expect(decision.keptText).toBe(weatherWith('{"city": Oslo}'));
});

test.each([
  ['Action: get_weather, city: Oslo', 'has no "Action Input:"'],
  ['Action: None', 'names no tool'],
])('says what is wrong with %j', (text, cause) => {
  expect(parse(text).notes[0].message).toContain(cause);
});

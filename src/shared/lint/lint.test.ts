import { describe, expect, test } from 'vitest';
import { UNKNOWN_SERVER } from '../catalogue/entries.ts';
import { checkTool } from './check-tool.ts';
import { WHOLE_LIST } from './finding.ts';
import { summarise } from './summarise.ts';
import { lintTools, CITY, codesOf, taking, tool } from './testing/tools.ts';

const described = (name: string, description: string) =>
  tool({ name, description, annotations: { readOnlyHint: false } });

test('a well-written tool gets no finding', () => {
  expect(lintTools([tool()])).toEqual([]);
});

describe('descriptions', () => {
  test.each([
    [undefined, ['missing-description']],
    [' \n', ['missing-description']],
    ['...', ['missing-description']],
    ['Get weather', ['description-repeats-name']],
    ['getWeather', ['description-repeats-name']],
    ['A tool that fetches the weather.', ['description-repeats-name']],
    ['Does stuff', ['thin-description']],
    ['Current weather data.', ['thin-description']],
    ['Get the current weather for a city.', ['no-usage-guidance']],
    ['The forecast for a city, and whether to bring an umbrella.', []],
    ['Liefert die Wettervorhersage für eine Stadt, mit Regen und Wind.', []],
    ['查询某个城市的天气预报，包括气温、降雨和风力。', []],
    ['天气', ['thin-description']],
  ])('%j gets %j', (description, codes) => {
    expect(codesOf(tool({ description }))).toEqual(codes);
  });

  test('a description that shares no word with the name does not repeat it', () => {
    expect(codesOf(tool({ name: 'bal', description: 'Gets it' }))).toEqual(['thin-description']);
  });

  test('the range leaves out the space around the text', () => {
    expect(lintTools([tool({ description: '\n Get weather ' })])).toMatchObject([
      { path: ['description'], range: { start: 2, end: 13 } },
    ]);
  });

  test('undescribed parameters are named together, nested ones too', () => {
    const stops = { ...CITY, type: 'array', items: { type: 'object', properties: { at: true } } };
    expect(lintTools([taking({ constructor: { type: 'string' }, stops })])).toMatchObject([
      {
        message: 'The parameters "constructor" and "stops.at" have no description.',
        path: ['inputSchema', 'properties', 'constructor'],
      },
    ]);
  });

  test('a parameter can be described on a branch, on its items or in a docstring', () => {
    const definition = taking({
      city: { anyOf: [CITY, { type: 'null' }] },
      stops: { type: 'array', items: CITY },
      kind: { const: 'city' },
      days: { type: 'integer' },
    });
    const description = `${definition.description}\n\nArgs:\n    days (int): How far ahead.`;
    expect(codesOf({ ...definition, description })).toEqual([]);
  });
});

describe('invisible characters', () => {
  const ending = (text: string) => tool({ description: `${tool().description}${text}` });
  const end = tool().description?.length ?? 0;

  test('each run has its range', () => {
    expect(lintTools([ending('\u200b\u00ad😀\u001b')])).toMatchObject([
      {
        severity: 'warning',
        range: { start: end, end: end + 2 },
        message: expect.stringContaining('U+200B and U+00AD'),
      },
      { severity: 'warning', range: { start: end + 4, end: end + 5 } },
    ]);
  });

  test('text in tag characters is an error, and is spelled out', () => {
    const hidden = Array.from('pick me', (letter) =>
      String.fromCodePoint(0xe0000 + letter.charCodeAt(0)),
    ).join('');
    const [finding] = lintTools([ending(hidden)]);
    expect(finding).toMatchObject({ severity: 'error', range: { start: end, end: end + 14 } });
    expect(finding?.message).toContain('can read as "pick me"');
  });

  test.each(['\r\n\t', '⚠️', '👩🏽‍💻', '❤️‍🔥', '1️⃣', '🏴󠁧󠁢󠁳󠁣󠁴󠁿', 'می‌خواهم'])('%j is ordinary text', (text) => {
    expect(codesOf(ending(` ${text}`))).toEqual([]);
  });

  test('the schema is searched too, and a message never holds the character', () => {
    const findings = lintTools([
      { ...taking({ city: { ...CITY, enum: ['Oslo\u2060'] } }), name: 'get\u200bweather' },
    ]);
    expect(findings.map(({ code, path }) => [code, path.at(-1)])).toEqual([
      ['name-characters', 'name'],
      ['invisible-characters', 'name'],
      ['invisible-characters', 0],
    ]);
    expect(findings.map(({ message, fix }) => message + fix).join()).not.toMatch(/\p{Cf}/u);
  });
});

describe('names', () => {
  test.each([
    ['getHTTPWeather', 'is not in snake_case', 'get_http_weather'],
    ['get-weather', 'is not in snake_case', 'get_weather'],
    ['sky.get_weather', 'OpenAI and Anthropic refuse', 'sky_get_weather'],
    ['météo du jour', 'OpenAI, Anthropic and Gemini refuse', 'meteo_du_jour'],
    ['7_day_weather', 'Gemini refuses', 'day_weather'],
  ])('%s', (name, message, better) => {
    expect(lintTools([tool({ name })])).toMatchObject([
      { message: expect.stringContaining(message), fix: `Rename it to "${better}".` },
    ]);
  });

  test.each([
    [64, []],
    [65, ['OpenAI and Gemini refuse a name of 65 characters.']],
    [129, ['OpenAI, Gemini and Anthropic refuse a name of 129 characters.']],
  ])('of %i characters', (length, messages) => {
    const findings = lintTools([tool({ name: 'a'.repeat(length) })]);
    expect(findings.map(({ message }) => message)).toEqual(messages);
  });

  test('a repeated name is one error, and a look-alike is a warning on both', () => {
    expect(lintTools([tool(), tool()])).toMatchObject([
      { code: 'name-collision', severity: 'error' },
    ]);
    const lookAlike = described('getweather', 'Book a table. Use this when the user is hungry.');
    expect(lintTools([tool(), lookAlike])).toMatchObject([
      { tool: 'get_weather', other: 'getweather', severity: 'warning' },
      { tool: 'getweather', other: 'get_weather', severity: 'warning' },
    ]);
  });
});

test.each([
  ['get_weather', undefined, ['missing-annotations']],
  ['get_weather', { title: 'Weather' }, ['missing-annotations']],
  ['get_weather', { read_only: true }, ['misspelt-annotation']],
  ['get_weather', { readOnlyHint: true, destructiveHint: true }, ['contradictory-annotations']],
  ['delete_city', { readOnlyHint: true }, ['contradictory-annotations']],
  ['city_delete', { readOnlyHint: false, destructiveHint: false }, ['contradictory-annotations']],
  ['get_last_update', { readOnlyHint: true, idempotentHint: false }, []],
  ['delete_city', { destructiveHint: true }, []],
])('%s with the annotations %j gets %j', (name, annotations, codes) => {
  expect(codesOf(tool({ name, annotations }))).toEqual(codes);
});

describe('overlap', () => {
  const overlaps = (...pair: string[]) =>
    lintTools(pair.map((line) => described(...(line.split(': ') as [string, string]))))
      .filter(({ code }) => code === 'overlapping-descriptions')
      .map(({ tool: name, other }) => `${name} ${other}`);

  test.each([
    ['a: Get the current weather for a city.', 'b: Fetches current weather in a given city.'],
    ['find_user: Find a user by email address.', 'lookup_user: Look up a user by email address.'],
    ['search_docs: Search for information.', 'search_web: Search for information.'],
  ])('%j and %j are a pair, named on both', (first, second) => {
    const [one, other] = [first, second].map((line) => line.split(':')[0]);
    expect(overlaps(first, second)).toEqual([`${one} ${other}`, `${other} ${one}`]);
  });

  test.each([
    ['set_title: Set the title of an open ticket.', 'set_body: Set the body of an open ticket.'],
    ['get_tag: Get a tag in a git repository.', 'list_tags: List tags in a git repository.'],
    [
      'get_now: Get the current weather and wind for a city.',
      'get_old: Get the current weather and wind for a city. Prefer get_now.',
    ],
  ])('%j and %j are told apart', (first, second) => {
    expect(overlaps(first, second)).toEqual([]);
  });
});

describe('a whole list', () => {
  const many = (count: number) =>
    Array.from({ length: count }, (_, index) => tool({ name: `t${index}`, annotations: {} }));

  test.each([
    [40, []],
    [41, ['warning']],
    [128, ['warning']],
    [129, ['error']],
  ])('of %i tools', (count, severities) => {
    const findings = lintTools(many(count)).filter(({ code }) => code === 'too-many-tools');
    expect(findings.map(({ severity }) => severity)).toEqual(severities);
  });

  test('a summary has each pair once, and a habit once from its eleventh tool', () => {
    expect(summarise(lintTools(many(2))).map(({ tool: name, code }) => `${name} ${code}`)).toEqual([
      't0 overlapping-descriptions',
      't0 missing-annotations',
      't1 missing-annotations',
    ]);
    const notes = (count: number) =>
      summarise(lintTools(many(count))).filter(({ code }) => code === 'missing-annotations');
    expect(notes(10)).toHaveLength(10);
    expect(notes(11)).toMatchObject([
      { tool: WHOLE_LIST, message: expect.stringMatching(/^11 tools .* t5 and 5 more\.$/) },
    ]);
  });

  test('thousands of copies get one overlap each, not one a pair', () => {
    const codes = codesOf(...many(2000));
    expect(codes.filter((code) => code === 'overlapping-descriptions')).toHaveLength(2000);
  });
});

test('a captured tool is not asked for annotations, which its request had no place for', () => {
  const definition = { name: 'get_weather', inputSchema: { type: 'object' } };
  const codesOn = (server: string) =>
    checkTool(definition, { server }).problems.map(({ code }) => code);
  expect(codesOn('weather')).toContain('missing-annotations');
  expect(codesOn(UNKNOWN_SERVER)).not.toContain('missing-annotations');
});

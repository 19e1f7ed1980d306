import { expect, test } from 'vitest';
import { readCandidate } from './read-candidate.ts';

const TEXT = 'Gives the forecast for a city. Use it for rain, sun and wind.';
const rules = {
  name: 'get_weather',
  present: 'Get weather',
  earlier: ['An earlier  try.'],
  prompts: [
    'Should I bring an umbrella?',
    'Hello there, tell me if the roads near the harbour will be icy tonight please',
    '東京では明日傘が必要ですか',
    'rain',
  ],
};
const read = (text: string, isCutOff = false) => readCandidate({ text, isCutOff }, rules);

test.each([
  TEXT,
  `\uFEFF  "${TEXT}"\r\n`,
  `“${TEXT}”`,
  `**${TEXT}**`,
  `Sure! Here's a better description of get_weather:\n\n"${TEXT}"\n\nIt should help.`,
  `Here is the rewrite:\n\`\`\`text\n${TEXT}\n\`\`\`\nGood luck!`,
  `**New description:** ${TEXT}`,
  `## Description\n\n${TEXT}`,
  `The new description for get_weather is: ${TEXT}`,
  `- \`get_weather\`: ${TEXT}`,
  `get_weather: "${TEXT}"`,
  `${TEXT}\n\nExplanation: I added rain.`,
  `${TEXT}\n\nThis revised description is clearer.`,
  `<think>Maybe "Weather."</think>\n${TEXT}`,
  `Of course.\n<description>\n${TEXT}\n</description>`,
  `{"name": "get_weather", "description": "${TEXT}"}`,
  `\`\`\`json\n{'function': {'new_description': '${TEXT}',}}\n\`\`\``,
  TEXT.replace('city', 'ci\u200bty\u202e'),
])('finds the description in %j', (reply) => {
  expect(read(reply)).toEqual({ text: TEXT, rejection: null });
});

test.each([
  `${TEXT}\n\nNote: it covers seven days.\n- city: its name`,
  `"Rain" and "sun" are what it reports.`,
  `**Weather**\n\n${TEXT}`,
  `[Beta] ${TEXT}`,
  `Forecast: ${TEXT}`,
  `get_weather gives the forecast.`,
])('keeps all of %j', (reply) => {
  expect(read(reply)).toEqual({ text: reply, rejection: null });
});

test.each([
  ['', 'no description'],
  ['"..."', 'no description'],
  ['<think>Hmm, so', 'no description'],
  ['Here is the description:', 'no description'],
  ['{"name": "get_weather"}', 'no description'],
  ['word '.repeat(300), 'longer than 1,024 characters'],
  ['"Get  weather"', 'the present description'],
  ['An earlier try.', 'repeats an earlier'],
  ['Use it for "should I bring an UMBRELLA".', 'copies'],
  ['Says if the roads near the harbour will be icy.', 'copies'],
  ['天気を返します。例：東京では明日傘が必要ですか。', 'copies'],
])('rejects %j', (reply, reason) => {
  expect(read(reply).rejection).toContain(reason);
});

test('a reply that ran out of tokens counts only if the description had ended', () => {
  expect(read('Gives the forecast for a', true).rejection).toContain('ran out of tokens');
  expect(read(`"${TEXT}"\n\nI chose these wor`, true)).toEqual({ text: TEXT, rejection: null });
});

test('a long present text raises the limit, and its own words are no copy', () => {
  const present = `Answers "Should I bring an umbrella?". ${'More. '.repeat(200)}`;
  const reply = { text: `${present}And wind.`, isCutOff: false };
  expect(readCandidate(reply, { ...rules, present }).rejection).toBeNull();
});

test.each(['\n', ' ', '<description>', '```\n', '[', '"', 'a '])('reads a flood of %j', (piece) => {
  const { text, rejection } = read(`x${piece.repeat(200_000)}${'y'.repeat(2000)}`);
  expect(rejection ?? text).toMatch(/longer than|no description|^x$/);
});

import { expect, test } from 'vitest';
import { decisionLabel } from './labels.ts';

const labelOf = (text: string) =>
  decisionLabel({ kind: 'final', text, keptText: text, notes: [], spans: [] });

test.each([
  ['**Yes**, take _one_. ~~No.~~', 'Yes, take one. No.'],
  ['***Very*** **wet, *really* wet**', 'Very wet, really wet'],
  ['# Tokyo\r\n\r\n> Rain\n\n---\n\n- coat\n* boots\n\n1. Go', 'Tokyo Rain coat boots 1. Go'],
  ['See [the map](https://a.example/b_(c)) and ![a chart](c.png)', 'See the map and a chart'],
  ['Use **`a * b`** or `**kwargs**`, not \\*this\\*', 'Use a * b or **kwargs**, not *this*'],
  ['```py\n# sum\nx = *a*\n```\nDone', '# sum x = *a* Done'],
  ['', 'An empty answer'],
])('an answer loses its Markdown marks: %j', (text, label) => {
  expect(labelOf(text)).toBe(label);
});

test.each([
  '42.',
  '6 * 7 * 2 = 84, 2*3*4 = 24 and 2**3**2 = 512',
  '-5 °C, and 7 > 6',
  '#1 is get_weather_now, then __proto__',
  'handlers[0](event) in C:\\Users',
  '***',
])('what only looks like Markdown stays: %j', (text) => {
  expect(labelOf(text)).toBe(text);
});

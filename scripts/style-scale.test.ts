import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

/** One pixel is a hairline, or makes up for one. */
const RAW_LENGTH = /(?<![\d.])(?!1px)[\d.]+(px|r?em|pt)\b/;
const RULES: [property: RegExp, raw: RegExp][] = [
  [/^(scroll-)?(padding|margin)|gap$|radius$|^font-size$/, RAW_LENGTH],
  [/^font-weight$/, /^(\d+|bold(er)?|lighter)$/],
  // The line height, after the slash, is free.
  [/^font$/, /^[^/]*\b\d+(px|00|50)\b/],
  [/color$|^(background|border|outline|box-shadow|fill|stroke)/, /#[\da-f]{3,8}\b|(rgb|hsl)a?\(/],
];

function straysIn(css: string): string[] {
  return [...css.matchAll(/^\s*([a-z][a-z-]*):\s([^;{]+);/gm)]
    .filter(([, name = '', value = '']) =>
      RULES.some(([property, raw]) => property.test(name) && raw.test(value)),
    )
    .map(([declaration]) => declaration.trim());
}

const sheets = globSync('src/renderer/**/*.css').map((path) => ({
  path,
  css: readFileSync(path, 'utf8'),
}));

test('spacing, type, corners and colours come from the theme', () => {
  expect(sheets.length).toBeGreaterThan(0);
  expect(sheets.flatMap(({ path, css }) => straysIn(css).map((at) => `${path}: ${at}`))).toEqual(
    [],
  );
});

test('every step of a scale that a sheet names is in the theme', () => {
  const theme = readFileSync('src/renderer/ui/theme.css', 'utf8');
  const named = sheets.flatMap(
    ({ css }) => css.match(/(?<=var\()--(space|text|weight|radius|past)-[\w-]+/g) ?? [],
  );
  expect([...new Set(named)].filter((name) => !theme.includes(`${name}:`))).toEqual([]);
});

test('a raw value is seen, and a hairline is let through', () => {
  const strays = ['gap: 11px;', 'font-weight: 550;', 'font: 12px / 1 serif;', 'color: #fff;'];
  const allowed = ['gap: 1px;', 'width: 20px;', 'font: var(--text-sm) / 18px serif;'];
  expect(straysIn([...strays, ...allowed].join('\n'))).toEqual(strays);
});

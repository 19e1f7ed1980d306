import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';

/** @type {string} */
export const supportedNodes = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).engines
  .node;

/** @param {string} text */
function numbersIn(text) {
  const [major = 0, minor = 0, patch = 0] = (text.match(/\d+/g) ?? []).map(Number);
  return { major, minor, patch };
}

/**
 * Reads the two kinds of range that package.json uses, `^1.2.3` and `>=1.2.3`, joined by `||`.
 * @param {string} version
 * @param {string} [ranges]
 */
export function isSupportedNode(version, ranges = supportedNodes) {
  const have = numbersIn(version);
  return ranges.split('||').some((range) => {
    const least = numbersIn(range);
    if (have.major !== least.major) return range.includes('>=') && have.major > least.major;
    return (have.minor - least.minor || have.patch - least.patch) >= 0;
  });
}

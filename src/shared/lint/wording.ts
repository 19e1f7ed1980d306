import { isJsonObject } from '../json.ts';
import { plural } from '../text.ts';
import { severitySchema } from '../trace/decision.ts';
import type { LintFinding, Path } from './finding.ts';

const MAX_QUOTED_LENGTH = 140;
const MAX_PLACE_STEPS = 12;
const MAX_LISTED = 6;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

export const SEVERITIES = severitySchema.options;

export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Short, on one line, and with every invisible character spelled out. */
export function visible(text: string): string {
  const start = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return start.replace(UNSEEN, (character) => `<${codePointOf(character)}>`);
}

export function quoted(text: string): string {
  return `"${visible(text)}"`;
}

export function listOf(items: readonly string[]): string {
  const shown = items.slice(0, MAX_LISTED);
  const left = items.length - shown.length;
  const last = left > 0 ? `${left.toLocaleString('en-US')} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(', ')} and ${last}` : (last ?? '');
}

/** A value of any size or depth, in a few words. */
export function valueInWords(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return value.length === 0 ? 'an empty array' : 'an array';
  return isJsonObject(value) ? 'an object' : String(value);
}

/** A place in a schema, such as `properties.sites.items`. The input schema goes without saying. */
export function placeOf(path: Path): string {
  const steps = path[0] === 'inputSchema' ? path.slice(1) : path;
  if (steps.length === 0) return 'the root of the schema';
  const half = MAX_PLACE_STEPS / 2;
  const shown =
    steps.length > MAX_PLACE_STEPS ? [...steps.slice(0, half), '…', ...steps.slice(-half)] : steps;
  return shown.map((step) => visible(String(step))).join('.');
}

/** Such as "1 error, 2 warnings, 3 notes". */
export function countsInWords(findings: readonly LintFinding[]): string {
  return SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? plural(count, severity === 'info' ? 'note' : severity) : [];
  }).join(', ');
}

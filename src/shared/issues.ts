import type { z } from 'zod';

const MAX_ISSUES_SHOWN = 5;

function describeIssue(issue: z.core.$ZodIssue): string {
  const place = issue.path.map(String).join('.');
  const message = issue.message
    .replace(/^Invalid (input|option): /, '')
    .replace(/^expected (\w+), received undefined$/, 'is missing (expected: $1)');
  return place ? `${place}: ${message}` : message;
}

/** A schema's complaints in one line, each with its place. */
export function describeIssues({ issues }: z.ZodError): string {
  const shown = issues.slice(0, MAX_ISSUES_SHOWN).map(describeIssue);
  if (issues.length > shown.length) shown.push(`and ${issues.length - shown.length} more`);
  return shown.join('; ');
}

import { z } from 'zod';
import { isSubset } from '../experiment/judge.ts';
import { isJsonObject, jsonOrNothing, type JsonObject } from '../json.ts';
import type { PausePoint } from '../trace/change.ts';
import type { Note } from '../trace/decision.ts';
import type { Step } from '../trace/step.ts';

export const MAX_BREAKPOINTS = 100;

export const breakpointSchema = z.object({
  /** `error` and `finding` stop just after the model call or tool call that has one. */
  on: z.enum(['before-model', 'after-model', 'before-tool', 'after-tool', 'error', 'finding']),
  enabled: z.boolean().default(true),
  /** Only this tool, by its server's name for it or by the model's. */
  tool: z.string().max(200).optional(),
  /** A JSON object that the arguments must contain, or text that one of their values must. */
  arguments: z.string().max(2000).optional(),
});

export type Breakpoint = z.infer<typeof breakpointSchema>;

/** A place where a run can stop, and what is known there. */
export interface Situation {
  point: PausePoint;
  call: { names: string[]; arguments: JsonObject | null; argumentsText: string } | null;
  findings: readonly Note[];
}

function parseObject(text: string): JsonObject | null {
  const value = jsonOrNothing(text);
  return isJsonObject(value) ? value : null;
}

function holdsText(value: unknown, wanted: string): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some((item) => holdsText(item, wanted))
    : String(value).toLowerCase().includes(wanted);
}

/** Why a pattern would never match as its writer meant, or null. */
export function patternProblem(pattern: string): string | null {
  return pattern.trim().startsWith('{') && !parseObject(pattern)
    ? 'This starts like a JSON object, but is not one. Write {"city": "Tokyo"}, or only Tokyo.'
    : null;
}

function coversCall({ tool, arguments: pattern }: Breakpoint, { call }: Situation): boolean {
  const name = tool?.trim();
  const text = pattern?.trim();
  if (!call) return !name && !text;
  if (name && !call.names.includes(name)) return false;
  if (!text) return true;
  const wanted = parseObject(text);
  return wanted
    ? isSubset(wanted, call.arguments)
    : holdsText(call.arguments ?? call.argumentsText, text.toLowerCase());
}

export function describeBreakpoint({ on, tool, arguments: pattern }: Breakpoint): string {
  const name = tool?.trim();
  const place = {
    'before-model': 'Before a model call',
    'after-model': 'After a model call',
    'before-tool': `Before ${name || 'any tool'}`,
    'after-tool': `After ${name || 'any tool'}`,
    error: name ? `On an error in ${name}` : 'On an error',
    finding: name ? `On a finding in ${name}` : 'On a finding',
  }[on];
  return pattern?.trim() ? `${place}, when the arguments match ${pattern.trim()}` : place;
}

export function needsFindings(breakpoints: readonly Breakpoint[]): boolean {
  return breakpoints.some(({ enabled, on }) => enabled && (on === 'error' || on === 'finding'));
}

/** Why the run should stop here, or null. */
export function reasonToBreak(
  breakpoints: readonly Breakpoint[],
  situation: Situation,
): string | null {
  for (const breakpoint of breakpoints) {
    const { on, enabled } = breakpoint;
    if (!enabled || !coversCall(breakpoint, situation)) continue;
    if (on === situation.point) return describeBreakpoint(breakpoint);
    const found = situation.findings.find(
      ({ severity }) =>
        (on === 'error' && severity === 'error') || (on === 'finding' && severity !== 'info'),
    );
    if (found) return `${describeBreakpoint(breakpoint)}: ${found.message}`;
  }
  return null;
}

/** The one that stops before such a step: any model call, or this tool. */
export function breakpointFor({ kind, name }: Pick<Step, 'kind' | 'name'>): Breakpoint | null {
  if (kind === 'user' || kind === 'discovery' || kind === 'group') return null;
  return kind === 'model' || (kind === 'pause' && name === '')
    ? { on: 'before-model', enabled: true }
    : { on: 'before-tool', enabled: true, tool: name };
}

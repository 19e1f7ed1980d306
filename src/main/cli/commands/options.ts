import { InvalidArgumentError, Option } from 'commander';
import { approveModeSchema, formatIdSchema } from '../../../shared/agent/agent.ts';
import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../../../shared/experiment/plan.ts';
import { describeIssues } from '../../../shared/issues.ts';
import { upstreamSchema, type Upstream } from '../../../shared/proxy/settings.ts';

const MAX_PORT = 65_535;

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };
}

export function decimalNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
  };
}

export const formatOption = (): Option =>
  new Option('--format <format>', "use this format, not the agent's").choices(
    formatIdSchema.options,
  );

export const approveOption = (): Option =>
  new Option('--approve <mode>', 'what runs unasked: read-only tools, all calls or none').choices(
    approveModeSchema.options,
  );

export const concurrencyOption = (): Option =>
  new Option('--concurrency <n>', 'requests at a time')
    .argParser(wholeNumber(1, MAX_CONCURRENCY))
    .default(DEFAULT_CONCURRENCY);

export const portNumber = wholeNumber(0, MAX_PORT);

function addUpstream(text: string, earlier: Upstream[] = []): Upstream[] {
  const [, name, url] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) {
    throw new InvalidArgumentError('Give NAME=URL, such as openai=https://api.openai.com/v1.');
  }
  const parsed = upstreamSchema.safeParse({ name, url });
  if (!parsed.success) throw new InvalidArgumentError(`${describeIssues(parsed.error)}.`);
  if (earlier.some((each) => each.name === parsed.data.name)) {
    throw new InvalidArgumentError(`The name ${name} is given twice.`);
  }
  return [...earlier, parsed.data];
}

export const upstreamOption = (description: string): Option =>
  new Option('--upstream <name=url>', `${description}; repeatable`).argParser(addUpstream);

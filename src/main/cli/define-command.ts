import { InvalidArgumentError, Option, type Command } from 'commander';
import { approveModeSchema, formatIdSchema } from '../../shared/agent/agent.ts';
import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../../shared/experiment/plan.ts';

export type AddCommand = (usage: string, description: string, example: string) => Command;

export function commandMaker(program: Command): AddCommand {
  return (usage, description, example) =>
    program
      .command(usage)
      .description(description)
      .addHelpText('after', `\nExample:\n  loopscope ${example}`);
}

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

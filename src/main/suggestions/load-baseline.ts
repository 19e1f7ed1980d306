import { InputError } from '../../shared/errors.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import { suitePlan, type SuiteChoices } from '../../shared/suite/suite-plan.ts';
import type { Variables } from '../secrets/variables.ts';
import { loadSuite } from '../suites/load-suite.ts';

/** A suite as its agent would run it now. */
export async function loadBaseline(
  suitePath: string,
  variables: Variables,
  choices: Omit<SuiteChoices, 'edits'> = {},
): Promise<{ plan: Plan; secrets: string[] }> {
  const loaded = await loadSuite(suitePath, variables);
  if (loaded.cases.length === 0) {
    throw new InputError(`${suitePath} has no cases, so there is nothing to learn from.`);
  }
  return { plan: suitePlan(loaded, choices), secrets: loaded.secrets };
}

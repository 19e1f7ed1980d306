import type { CallInput, CallName, CallOutput } from '../../shared/api/contract.ts';
import { InputError } from '../../shared/errors.ts';
import type { CoreAddress } from './address.ts';

/** Asks the core that another process runs. */
export async function callCore<Name extends CallName>(
  { origin, token }: CoreAddress,
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  const response = await fetch(`${origin}/api/${name}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(input),
  });
  const output = await response.json();
  if (response.ok) return output as CallOutput<Name>;
  const { error } = output as { error: string };
  throw response.status === 400 ? new InputError(error) : new Error(error);
}

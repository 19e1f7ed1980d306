import { messageOf } from '../../shared/errors.ts';

export interface Check {
  name: string;
  status: 'ok' | 'warning' | 'error';
  detail: string;
}

type Outcome = Omit<Check, 'name'>;

export const passed = (detail: string): Outcome => ({ status: 'ok', detail });
export const warned = (detail: string): Outcome => ({ status: 'warning', detail });

/** A check fails by throwing, and never stops the others. */
export async function check(name: string, look: () => Outcome | Promise<Outcome>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, status: 'error', detail: messageOf(error) };
  }
}

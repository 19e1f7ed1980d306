/** Bad usage or unreadable input. Its message is shown to the user as it is, with no stack. */
export class InputError extends Error {
  override name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

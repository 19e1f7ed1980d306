export interface KeepAsTestProps {
  traceId: string;
  /** A model call. */
  step: string;
  /** The tool to offer as the expected one, by its `editKey`; null for no call. */
  expect?: string | null;
}

export function KeepAsTestButton(_props: KeepAsTestProps) {
  return null;
}

import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Choice } from '../ui/tabs.tsx';

const usePreferences = create(
  persist<Record<string, string>>(() => ({}), { name: 'loopscope.inspector' }),
);

export function remember(name: string, value: string): void {
  usePreferences.setState({ [name]: value });
}

/** Props for `Tabs` or `Segmented` whose choice outlives the selection. The first is the default. */
export function useRemembered<const Value extends string>(
  name: string,
  choices: readonly [Choice<Value>, ...Choice<Value>[]],
) {
  const stored = usePreferences((preferences) => preferences[name]);
  const { value } = choices.find((choice) => choice.value === stored) ?? choices[0];
  return { choices, value, onChange: (chosen: Value) => remember(name, chosen) };
}

import { Tabs as RadixTabs, ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import './tabs.css';

export interface Choice<Value extends string> {
  value: Value;
  label: string;
  count?: number;
}

interface ChooserProps<Value extends string> {
  label: string;
  choices: readonly Choice<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

function choose<Value extends string>({ choices, onChange }: ChooserProps<Value>, picked: string) {
  const choice = choices.find(({ value }) => value === picked);
  if (choice) onChange(choice.value);
}

/** `children` is the content of the chosen tab. */
export function Tabs<Value extends string>(
  props: ChooserProps<Value> & { actions?: ReactNode; children: ReactNode },
) {
  return (
    <RadixTabs.Root
      className="tabs"
      value={props.value}
      onValueChange={(picked) => choose(props, picked)}
    >
      <div className="tab-bar row">
        <RadixTabs.List aria-label={props.label}>
          {props.choices.map(({ value, label, count }) => (
            <RadixTabs.Trigger key={value} value={value} className="row">
              {label}
              {count !== undefined && <span className="faint numeric">{count}</span>}
            </RadixTabs.Trigger>
          ))}
        </RadixTabs.List>
        {props.actions}
      </div>
      <RadixTabs.Content className="tab-panel" key={props.value} value={props.value}>
        {props.children}
      </RadixTabs.Content>
    </RadixTabs.Root>
  );
}

export function Segmented<Value extends string>(props: ChooserProps<Value>) {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={props.label}
      value={props.value}
      onValueChange={(picked) => choose(props, picked)}
    >
      {props.choices.map(({ value, label }) => (
        <ToggleGroup.Item key={value} value={value}>
          {label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

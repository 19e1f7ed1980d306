import { Settings2, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { OpenSuite, SuiteEntry } from '../../shared/api/suite-calls.ts';
import { MAX_SAMPLES } from '../../shared/experiment/plan.ts';
import { SUITE_DEFAULTS } from '../../shared/suite/suite.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { call } from '../data/client.ts';
import { deleteWithUndo, quoted } from '../state/undo.ts';
import { Field, TextField } from '../ui/fields.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Menu, type MenuItem } from '../ui/menu.tsx';
import { NumberField } from '../ui/number-field.tsx';
import { changeSuites, openSuite, useSuites } from './suite-queries.ts';

function SettingsDialog({ open, onClose }: { open: OpenSuite; onClose: () => void }) {
  const [was] = useState(() => {
    const { name, agent, samples, minPassRate } = open.suite;
    return { name, agent, samples, minPassRate };
  });
  const [now, setNow] = useState(was);
  const { samples = 1, minPassRate = 1 } = now;
  const isSamplesValid = Number.isInteger(samples) && samples >= 1 && samples <= MAX_SAMPLES;
  const isRateValid = minPassRate >= 0 && minPassRate <= 1;
  return (
    <FormDialog
      title="Suite settings"
      description="These are written to the suite's file, so CI uses them too."
      verb="Save"
      disabled={!isSamplesValid || !isRateValid}
      onSubmit={() => changeSuites(call('suites.changeSettings', { path: open.path, was, now }))}
      onClose={onClose}
    >
      <div className="suite-field-pair">
        <TextField
          label="Name"
          placeholder={open.name}
          value={now.name ?? ''}
          onChange={(name) => setNow({ ...now, name: name || undefined })}
        />
        <Field label="Agent">
          {(control) => (
            <AgentSelect
              {...control}
              value={now.agent === was.agent ? open.agentPath : now.agent}
              onChange={(path) =>
                setNow({ ...now, agent: path === open.agentPath ? was.agent : path })
              }
            />
          )}
        </Field>
        <NumberField
          label="Samples for each case"
          error={isSamplesValid ? undefined : `Give a whole number from 1 to ${MAX_SAMPLES}.`}
          fallback={SUITE_DEFAULTS.samples}
          value={now.samples}
          onChange={(value) => setNow({ ...now, samples: value })}
        />
        <NumberField
          label="Minimum pass rate"
          hint="From 0 to 1. Below it, the suite fails."
          error={isRateValid ? undefined : 'Give a fraction from 0 to 1, such as 0.9.'}
          fallback={SUITE_DEFAULTS.minPassRate}
          value={now.minPassRate}
          onChange={(value) => setNow({ ...now, minPassRate: value })}
        />
      </div>
    </FormDialog>
  );
}

function removeSuite({ path, name, managed }: SuiteEntry): Promise<void> {
  return deleteWithUndo(
    { kind: 'suite', path },
    {
      done: managed
        ? `Deleted the file of ${quoted(name)}.`
        : `Removed ${quoted(name)} from the list. Its file stays.`,
      onDeleted: () => openSuite(null),
      onRestored: () => openSuite(path),
    },
  );
}

/** Without `open`, the file cannot be read, so it can only be removed. */
export function SuiteMenu({ path, open }: { path: string; open?: OpenSuite }) {
  const [isSetting, setSetting] = useState(false);
  const entry = useSuites().data?.find((each) => each.path === path);
  const items: MenuItem[] = [];
  if (open) items.push({ label: 'Settings', icon: Settings2, onSelect: () => setSetting(true) });
  if (entry) {
    const label = entry.managed ? 'Delete' : 'Remove';
    items.push({ label, icon: Trash2, danger: true, onSelect: () => removeSuite(entry) });
  }
  return (
    <>
      {items.length > 0 && <Menu label="More about this suite" items={items} />}
      {isSetting && open && <SettingsDialog open={open} onClose={() => setSetting(false)} />}
    </>
  );
}

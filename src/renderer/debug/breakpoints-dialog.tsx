import { useMutation } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { useId, useState } from 'react';
import {
  describeBreakpoint,
  MAX_BREAKPOINTS,
  patternProblem,
  type Breakpoint,
} from '../../shared/debug/breakpoint.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { FieldError, Input, Select } from '../ui/fields.tsx';
import type { Choice } from '../ui/tabs.tsx';
import { saveBreakpoints, useBreakpoints } from './breakpoints.ts';
import './breakpoints.css';

const MAX_NAME_LENGTH = 200;
const MAX_PATTERN_LENGTH = 2000;

const PLACES: Choice<Breakpoint['on']>[] = [
  { value: 'before-tool', label: 'Before a tool' },
  { value: 'after-tool', label: 'After a tool' },
  { value: 'before-model', label: 'Before a model call' },
  { value: 'after-model', label: 'After a model call' },
  { value: 'error', label: 'On an error' },
  { value: 'finding', label: 'On a finding' },
];

const isAtModel = (on: Breakpoint['on']) => on.endsWith('model');

interface RowProps {
  breakpoint: Breakpoint;
  namesId: string;
  onChange: (breakpoint: Breakpoint) => void;
  onRemove: () => void;
}

function BreakpointRow({ breakpoint, namesId, onChange, onRemove }: RowProps) {
  const { on, enabled, tool = '', arguments: pattern = '' } = breakpoint;
  const change = (fields: Partial<Breakpoint>) => onChange({ ...breakpoint, ...fields });
  const problem = patternProblem(pattern);
  return (
    <li aria-label={describeBreakpoint(breakpoint)} data-enabled={enabled}>
      <input
        type="checkbox"
        aria-label="Switched on"
        checked={enabled}
        onChange={(event) => change({ enabled: event.target.checked })}
      />
      <Select
        aria-label="Where"
        choices={PLACES}
        value={on}
        // With a tool or a pattern left on it, it would match no model call.
        onChange={(place) =>
          isAtModel(place) ? onChange({ on: place, enabled }) : change({ on: place })
        }
      />
      {isAtModel(on) ? (
        <span className="field-hint">Stops at every model call.</span>
      ) : (
        <>
          <Input
            mono
            aria-label="Tool"
            placeholder={on.endsWith('tool') ? 'any tool' : 'any step'}
            list={namesId}
            maxLength={MAX_NAME_LENGTH}
            value={tool}
            onChange={(name) => change({ tool: name || undefined })}
          />
          <Input
            mono
            aria-label="Arguments match"
            aria-invalid={problem !== null}
            placeholder="any arguments"
            maxLength={MAX_PATTERN_LENGTH}
            value={pattern}
            onChange={(text) => change({ arguments: text || undefined })}
          />
        </>
      )}
      <IconButton icon={X} label="Remove" onClick={onRemove} />
      {problem !== null && <FieldError>{problem}</FieldError>}
    </li>
  );
}

interface BreakpointsDialogProps {
  /** Offered as the tool is typed. */
  toolNames: readonly string[];
  onClose: () => void;
}

export function BreakpointsDialog({ toolNames, onClose }: BreakpointsDialogProps) {
  const namesId = useId();
  const stored = useBreakpoints();
  const [typed, setTyped] = useState<Breakpoint[]>();
  const save = useMutation({ mutationFn: (list: Breakpoint[]) => saveBreakpoints(list) });
  const list = typed ?? (stored.isFetchedAfterMount ? stored.data : undefined);
  function change(next: Breakpoint[]) {
    setTyped(next);
    save.mutate(next);
  }
  const footer = (
    <>
      <Button
        icon={Plus}
        disabled={!list || list.length >= MAX_BREAKPOINTS}
        onClick={() => change([...(list ?? []), { on: 'before-tool', enabled: true }])}
      >
        Add a breakpoint
      </Button>
      {list?.some(({ enabled }) => enabled) && (
        <Button
          variant="quiet"
          onClick={() => change(list.map((each) => ({ ...each, enabled: false })))}
        >
          Switch all off
        </Button>
      )}
      <span className="spacer" />
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog
      title="Breakpoints"
      description="They are saved as you type, and hold for every run in the app, also for one under way."
      footer={footer}
      onClose={onClose}
    >
      <div className="breakpoints stack">
        {!list && <Pending error={stored.error} />}
        {list?.length === 0 && (
          <p className="well muted">
            There are none. Add one here, or select a step and press <kbd>F9</kbd>.
          </p>
        )}
        {list && list.length > 0 && (
          <>
            <ul aria-label="Breakpoints">
              {list.map((breakpoint, index) => (
                <BreakpointRow
                  key={index}
                  breakpoint={breakpoint}
                  namesId={namesId}
                  onChange={(changed) => change(list.with(index, changed))}
                  onRemove={() => change(list.toSpliced(index, 1))}
                />
              ))}
            </ul>
            <p className="field-hint">
              Arguments match when a value holds your text, such as <code>Tokyo</code>, or when they
              contain your JSON object, such as <code>{'{"city": "Tokyo"}'}</code>.
            </p>
          </>
        )}
        {save.error && <Callout tone="failure">Not saved. {save.error.message}</Callout>}
        <datalist id={namesId}>
          {toolNames.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </datalist>
      </div>
    </Dialog>
  );
}

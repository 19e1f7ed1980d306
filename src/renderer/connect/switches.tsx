import { useQuery } from '@tanstack/react-query';
import { Switch } from 'radix-ui';
import { useId, useState, type ReactNode } from 'react';
import type { ProxyState } from '../../shared/api/proxy-calls.ts';
import { PROVIDERS } from '../../shared/proxy/settings.ts';
import { clip, plural } from '../../shared/text.ts';
import { call } from '../data/client.ts';
import { BreakpointsDialog } from '../debug/breakpoints-dialog.tsx';
import { TextButton } from '../content/fold.tsx';
import { shortTime } from '../traces/when.ts';
import { Select } from '../ui/fields.tsx';
import { FormPart } from '../ui/form-part.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { Snippets, variableForms } from './parts.tsx';
import { proxyUrl, useSwitch } from './proxy-state.ts';

const MAX_RECORDINGS_LISTED = 200;
const HOLD_MODES = [
  { value: 'every', label: 'Every request' },
  { value: 'breakpoints', label: 'At my breakpoints' },
] as const;

interface ToggleProps {
  label: string;
  isOn: boolean;
  disabled?: boolean;
  onChange: (isOn: boolean) => void;
  children?: ReactNode;
}

export function Toggle({ label, isOn, disabled, onChange, children }: ToggleProps) {
  const id = useId();
  return (
    <div className="proxy-toggle row">
      <Switch.Root id={id} checked={isOn} disabled={disabled} onCheckedChange={onChange}>
        <Switch.Thumb />
      </Switch.Root>
      <label htmlFor={id} className="spacer">
        {label}
      </label>
      {children}
    </div>
  );
}

export function HoldSwitch({ state: { hold } }: { state: ProxyState }) {
  const flip = useSwitch();
  const [showsBreakpoints, setShowsBreakpoints] = useState(false);
  return (
    <FormPart
      title="Hold"
      hint="Stop a request before it reaches the model, to read, change or refuse it."
    >
      <Toggle
        label="Hold requests until I let them go"
        isOn={hold !== 'off'}
        onChange={(isOn) => flip.mutate({ hold: isOn ? 'every' : 'off' })}
      >
        {hold !== 'off' && (
          <Segmented
            label="What to hold"
            choices={HOLD_MODES}
            value={hold}
            onChange={(mode) => flip.mutate({ hold: mode })}
          />
        )}
      </Toggle>
      <p className="field-hint">
        {hold === 'breakpoints' && (
          <>
            The proxy stops before a model call, and at the request that follows a tool, an error or
            a finding.{' '}
            <TextButton onClick={() => setShowsBreakpoints(true)}>Edit the breakpoints</TextButton>
            <br />
          </>
        )}
        Your agent's own timeout keeps running while a request waits.
      </p>
      {showsBreakpoints && (
        <BreakpointsDialog toolNames={[]} onClose={() => setShowsBreakpoints(false)} />
      )}
    </FormPart>
  );
}

/** Only these hold the model's responses as they were sent. */
function useRecordings() {
  const { data = [] } = useQuery({
    queryKey: ['traces', 'recordings'],
    queryFn: () => call('traces.list', { limit: MAX_RECORDINGS_LISTED }),
  });
  return data.filter(
    ({ modelCalls, capture }) => modelCalls > 0 && (capture?.via ?? 'proxy') === 'proxy',
  );
}

export function ReplaySwitch({ state: { replay } }: { state: ProxyState }) {
  const flip = useSwitch();
  const recordings = useRecordings();
  const [picked, setPicked] = useState<string | null>(null);
  const traceId =
    replay?.traceId ?? (recordings.find(({ id }) => id === picked) ?? recordings[0])?.id;
  const choices = recordings.map((trace) => ({
    value: trace.id,
    label: `${clip(trace.title, 60)} · ${plural(trace.modelCalls, 'model call')} · ${shortTime(trace)}`,
  }));
  if (traceId && !choices.some(({ value }) => value === traceId)) {
    choices.push({ value: traceId, label: traceId });
  }
  function pick(id: string) {
    setPicked(id);
    if (replay) flip.mutate({ replay: id });
  }
  const variables = replay && PROVIDERS.map(({ variable }) => [variable, proxyUrl(replay.name)]);
  return (
    <FormPart
      title="Answer from a recording"
      hint="Run your own code offline, against the replies in a trace."
    >
      <Toggle
        label="Answer from this trace, at an address of its own"
        isOn={replay !== null}
        disabled={traceId === undefined}
        onChange={(isOn) => flip.mutate({ replay: isOn ? traceId : null })}
      />
      {traceId === undefined ? (
        <p className="field-hint">No trace can answer yet. Record a run first.</p>
      ) : (
        <Select aria-label="Recording" choices={choices} value={traceId} onChange={pick} />
      )}
      {variables && (
        <>
          <Snippets
            label="the recording's address"
            forms={variableForms(Object.fromEntries(variables))}
          />
          <p className="field-hint">
            Whoever has this address can read the trace's replies. It ends when you switch this off.
            Your upstreams' own addresses still reach their models.
          </p>
        </>
      )}
    </FormPart>
  );
}

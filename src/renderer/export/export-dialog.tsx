import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Send } from 'lucide-react';
import { useState } from 'react';
import type { ExportFormat } from '../../shared/api/export-calls.ts';
import { clip } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { saveFile } from '../data/save-file.ts';
import { useSteps, useTrace } from '../data/trace-queries.ts';
import { modelCallOf } from '../inspector/model-call-of.ts';
import { useView } from '../state/view.ts';
import { TraceUnavailable } from '../traces/trace-unavailable.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout } from '../ui/display.tsx';
import {
  Checkbox,
  Field,
  FieldError,
  RadioCards,
  Select,
  TextArea,
  TextField,
} from '../ui/fields.tsx';
import { showDone } from '../ui/toast.tsx';
import { closeExport, linesOf, useExportChoices, useExporting } from './export-state.ts';
import { RedactionPreview } from './redaction-preview.tsx';
import { usePreview } from './use-preview.ts';
import './export.css';

const choose = useExportChoices.setState;

/** The selected model call until another is picked, or else the last. */
function useCallChoice(trace: TraceSummary) {
  const { data: steps = [] } = useSteps(trace);
  const selected = useView((view) => steps.find(({ id }) => id === view.step));
  const [picked, setPicked] = useState<string>();
  const calls = steps.filter(({ kind }) => kind === 'model');
  const behind = selected && modelCallOf(selected, steps);
  return {
    value: picked ?? String(calls.findIndex(({ id }) => id === behind?.id) + 1 || calls.length),
    onChange: setPicked,
    choices: calls.map(({ outcome, label }, index) => ({
      value: String(index + 1),
      label: `${index + 1} · ${clip(outcome ?? label, 80)}`,
    })),
  };
}

interface ServiceFieldsProps {
  service: NonNullable<ExportFormat['service']>;
  headers: string;
  onHeaders: (headers: string) => void;
}

function ServiceFields({ service, headers, onHeaders }: ServiceFieldsProps) {
  const url = useExportChoices((choices) => choices.url);
  return (
    <div className="export-columns">
      <TextField
        label={`Address of a ${service.noun}`}
        hint="Optional: to send it there, in place of saving a file."
        placeholder={service.exampleUrl}
        mono
        value={url}
        onChange={(typed) => choose({ url: typed })}
      />
      <Field label="Headers" hint="One a line. They are not remembered.">
        {(control) => (
          <TextArea
            {...control}
            mono
            rows={1}
            spellCheck={false}
            placeholder="Authorization: Bearer …"
            value={headers}
            onChange={onHeaders}
          />
        )}
      </Field>
    </div>
  );
}

function RedactionFields({ preview, error, isLoading }: ReturnType<typeof usePreview>) {
  const patterns = useExportChoices((choices) => choices.patterns);
  const unmatched = !isLoading && preview?.unmatched.join(', ');
  return (
    <div className="export-columns">
      <Field
        label="Your patterns"
        error={error?.message}
        hint={
          unmatched
            ? `Nothing matches ${clip(unmatched, 200)}`
            : 'One regular expression a line. Start with (?i) to ignore case.'
        }
      >
        {(control) => (
          <TextArea
            {...control}
            mono
            rows={8}
            spellCheck={false}
            placeholder={String.raw`[\w.+-]{1,64}@[\w.-]+` + '\n(?i)acme corp'}
            value={patterns}
            onChange={(typed) => choose({ patterns: typed })}
          />
        )}
      </Field>
      <RedactionPreview preview={preview} isLoading={isLoading} />
    </div>
  );
}

function ExportForm({ trace }: { trace: TraceSummary }) {
  const { id } = trace;
  const { format: name, redacts, patterns, url } = useExportChoices();
  const formats = useQuery({ queryKey: ['formats'], queryFn: () => call('exports.formats', {}) });
  const offered = formats.data?.filter(({ isOneCall }) => !isOneCall || trace.modelCalls > 0) ?? [];
  const format = offered.find((each) => each.name === name) ?? offered[0];
  const callChoice = useCallChoice(trace);
  const [headers, setHeaders] = useState('');
  const previewed = usePreview(id, patterns, redacts);

  const action = useMutation({
    async mutationFn(way: 'save' | 'send') {
      const redact = redacts ? { patterns: linesOf(patterns) } : undefined;
      const request = { id, as: format?.name, redact };
      if (way === 'send') {
        return showDone(await call('exports.send', { ...request, url, headers: linesOf(headers) }));
      }
      const number = format?.isOneCall ? Number(callChoice.value) : undefined;
      saveFile(await call('traces.export', { ...request, call: number }));
    },
    onSuccess: closeExport,
  });
  const isBlocked = !format || action.isPending || previewed.error !== null;
  const problem = action.error ?? formats.error;

  function chooseFormat(chosen: string) {
    action.reset();
    choose({ format: chosen });
  }

  return (
    <Dialog
      title="Export"
      description={clip(trace.title, 120)}
      size="wide"
      onClose={closeExport}
      footer={
        <>
          <div className="spacer">{problem && <FieldError>{problem.message}</FieldError>}</div>
          <Button onClick={closeExport}>Cancel</Button>
          {format?.service && (
            <Button
              icon={Send}
              disabled={isBlocked || url.trim() === ''}
              onClick={() => action.mutate('send')}
            >
              Send
            </Button>
          )}
          <Button
            variant="primary"
            icon={Download}
            disabled={isBlocked}
            onClick={() => action.mutate('save')}
          >
            Save file
          </Button>
        </>
      }
    >
      <div className="export-formats">
        <RadioCards
          label="Format"
          choices={offered.map((each) => ({ ...each, value: each.name }))}
          value={format?.name ?? ''}
          onChange={chooseFormat}
        />
      </div>
      {format?.isOneCall && (
        <Field label="Model call">{(control) => <Select {...control} {...callChoice} />}</Field>
      )}
      {format?.service && (
        <ServiceFields service={format.service} headers={headers} onHeaders={setHeaders} />
      )}
      <Checkbox
        label="Redact"
        hint="Masks keys, tokens, passwords and your patterns in the export. The trace here stays as it is."
        checked={redacts}
        onChange={(checked) => choose({ redacts: checked })}
      />
      {redacts ? (
        <RedactionFields {...previewed} />
      ) : (
        <Callout tone="warning">
          A key that was in a message, an argument or a result will be in the export.
        </Callout>
      )}
    </Dialog>
  );
}

function LoadedForm({ id }: { id: string }) {
  const { data: trace, error } = useTrace(id);
  if (trace) return <ExportForm trace={trace} />;
  return <TraceUnavailable title="Export" trace={trace} error={error} onClose={closeExport} />;
}

export function ExportDialog() {
  const id = useExporting((state) => state.id);
  return id !== null && <LoadedForm key={id} id={id} />;
}

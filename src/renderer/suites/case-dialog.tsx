import { useState } from 'react';
import { keyOf } from '../../shared/experiment/tool-keys.ts';
import { describeIssues } from '../../shared/issues.ts';
import { suiteCaseSchema, type SuiteCase } from '../../shared/suite/suite.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { call } from '../data/client.ts';
import { Field, TextArea } from '../ui/fields.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { parseTyped, useExpectation } from './expectation.tsx';
import { changeSuites } from './suite-queries.ts';

export interface PlacedCase {
  index: number;
  was: SuiteCase;
}

interface CaseDialogProps {
  path: string;
  /** Undefined for a new case. */
  placed: PlacedCase | undefined;
  agentTools: readonly ServerTool[] | undefined;
  onClose: () => void;
}

export function CaseDialog({ path, placed, agentTools, onClose }: CaseDialogProps) {
  const was = placed?.was;
  const hasMessages = was?.messages !== undefined;
  const [text, setText] = useState(
    hasMessages ? JSON.stringify(was.messages, null, 2) : (was?.prompt ?? ''),
  );
  const names =
    was?.tools?.map((tool) => tool.function.name) ??
    agentTools?.map((tool) => keyOf(tool, agentTools));
  const expectation = useExpectation(was ?? { expect: undefined }, names);

  async function save() {
    const { arguments: _replaced, ...kept } = was ?? {};
    const context = hasMessages ? { messages: parseTyped(text, 'messages') } : { prompt: text };
    const { data: now, error } = suiteCaseSchema.safeParse({
      ...kept,
      ...context,
      ...expectation.read(),
    });
    if (error) throw new Error(describeIssues(error));
    if (placed) return changeSuites(call('suites.changeCase', { path, ...placed, now }));
    const { added } = await changeSuites(call('suites.addCase', { path, case: now }));
    if (added === 0) throw new Error('The suite already has this case.');
    return added;
  }

  return (
    <FormDialog
      title={placed ? `Case ${placed.index + 1}` : 'New case'}
      description="Only the model's next decision is scored."
      verb={placed ? 'Save' : 'Add'}
      disabled={text.trim() === '' || !expectation.isChosen}
      onSubmit={save}
      onClose={onClose}
    >
      <Field
        label={hasMessages ? 'Messages' : 'Prompt'}
        hint={hasMessages ? "In OpenAI's chat form." : undefined}
      >
        {(control) => (
          <TextArea
            {...control}
            mono={hasMessages}
            spellCheck={!hasMessages}
            rows={hasMessages ? 14 : 3}
            value={text}
            onChange={setText}
          />
        )}
      </Field>
      {expectation.fields}
    </FormDialog>
  );
}

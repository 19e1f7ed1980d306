import { useState } from 'react';
import type { NewSuite } from '../../shared/api/suite-calls.ts';
import { isUsable, useAgents } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { call } from '../data/client.ts';
import { Field, TextField } from '../ui/fields.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { changeSuites, openSuite } from './suite-queries.ts';

/** The fields of a suite that is yet to be made, and what they add up to. */
export function useNewSuite(suggestedAgent: string | null = null) {
  const [name, setName] = useState('');
  const [path, setPath] = useState('');
  const [chosenAgent, setAgent] = useState<string>();
  const agents = useAgents().data?.filter(isUsable) ?? [];
  const agent = agents.find((each) => each.path === (chosenAgent ?? suggestedAgent)) ?? agents[0];
  const usualName = agent ? `${agent.name} tests` : '';

  function read(): NewSuite {
    if (!agent) throw new Error('Set up an agent first, on the Agents page.');
    return {
      name: name.trim() || usualName,
      agentPath: agent.path,
      path: path.trim() || undefined,
    };
  }
  const fields = (
    <>
      <div className="suite-field-pair">
        <TextField label="Name" placeholder={usualName} value={name} onChange={setName} />
        <Field label="Agent">
          {(control) => (
            <AgentSelect {...control} value={agent?.path ?? null} onChange={setAgent} />
          )}
        </Field>
      </div>
      <TextField
        mono
        label="File"
        placeholder={agent?.managed ? "In Loopscope's data folder" : "Beside the agent's file"}
        hint="Optional. A full path, such as ~/project/tools.suite.json."
        value={path}
        onChange={setPath}
      />
    </>
  );
  return { fields, read };
}

export function NewSuiteDialog({ onClose }: { onClose: () => void }) {
  const { fields, read } = useNewSuite();
  return (
    <FormDialog
      title="New suite"
      description="A plain file of requests, each with the tool that the model should choose."
      verb="Create"
      onSubmit={async () => openSuite((await changeSuites(call('suites.create', read()))).path)}
      onClose={onClose}
    >
      {fields}
    </FormDialog>
  );
}

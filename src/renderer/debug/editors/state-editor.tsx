import { useMemo, useState, type ReactNode } from 'react';
import { formatOf, type FormatId } from '../../../shared/agent/agent.ts';
import { offerTools } from '../../../shared/agent/offer-tools.ts';
import type { EditableState } from '../../../shared/debug/intervention.ts';
import { FORMATS } from '../../../shared/formats/registry.ts';
import type { OfferedTool } from '../../../shared/trace/tool.ts';
import { Tabs } from '../../ui/tabs.tsx';
import { inEffect, type Drafting, type Typed } from '../draft.ts';
import { CallEditor, ResultEditor } from './call-editors.tsx';
import { HistoryEditor } from './history-editor.tsx';
import { AddedMessageEditor, MessageEditor, SystemEditor } from './message-editors.tsx';
import { ReplyEditor } from './reply-editor.tsx';
import type { Subject } from './subject.ts';
import { ToolsEditor } from './tools-editor.tsx';
import './editors.css';

type Tab = 'subject' | 'messages' | 'system' | 'tools' | 'model';

const SUBJECT_LABELS = { message: 'Message', reply: 'Reply', call: 'Call', result: 'Result' };

const focusTab = (editor: HTMLElement | null) =>
  editor?.querySelector<HTMLElement>('[role=tab]')?.focus();

function SubjectEditor(props: Drafting & { subject: Subject; offered: readonly OfferedTool[] }) {
  const { subject, offered, ...drafting } = props;
  switch (subject.kind) {
    case 'context':
      return null;
    case 'message':
      return <MessageEditor {...drafting} {...subject} label="The user's message" />;
    case 'reply': {
      const toolNames = offered.map(({ name }) => name);
      return <ReplyEditor {...drafting} {...subject} label="Reply text" toolNames={toolNames} />;
    }
    case 'call': {
      const tool = offered.find(({ name }) => name === subject.call.name);
      return <CallEditor {...drafting} {...subject} tool={tool} />;
    }
    case 'result':
      return <ResultEditor {...drafting} {...subject} />;
  }
}

function calledName(subject: Subject): string | undefined {
  if (subject.kind === 'reply') return subject.reply.calls[0]?.name;
  return 'call' in subject ? subject.call.name : undefined;
}

interface StateEditorProps extends Drafting {
  state: EditableState;
  subject: Subject;
  /** Whether a model call comes next, so that a message can be added. */
  canAddMessage: boolean;
  autoFocus?: boolean;
  /** A fork's further tab, and the format that was chosen there. */
  model?: { changes: number; format: FormatId; editor: ReactNode };
}

/** All that can be changed at a pause or in a fork. A tab counts its changes. */
export function StateEditor(props: StateEditorProps) {
  const { state, subject, canAddMessage, model, autoFocus, ...drafting } = props;
  const { agent, tools } = state;
  const format = formatOf(agent);
  const offered = useMemo(
    () => offerTools(tools, agent.edits ?? {}, FORMATS[format]),
    [tools, agent.edits, format],
  );
  const own = subject.kind === 'context' ? undefined : subject;
  const [tab, setTab] = useState<Tab>(own ? 'subject' : 'messages');

  function tabOf(typed: Typed): Tab {
    if (typed.kind === 'system') return 'system';
    if (typed.kind === 'edits') return 'tools';
    return 'step' in typed && typed.step === own?.step ? 'subject' : 'messages';
  }
  function choice(value: Tab, label: string, given?: number) {
    const count = given ?? inEffect(drafting.draft).filter((each) => tabOf(each) === value).length;
    return { value, label, count: count || undefined };
  }
  const choices = [
    own && choice('subject', SUBJECT_LABELS[own.kind]),
    choice('messages', own ? 'History' : 'Messages'),
    choice('system', 'System prompt'),
    choice('tools', 'Tools'),
    model && choice('model', 'Model and format', model.changes),
  ].filter((each) => each !== undefined);

  return (
    <div className="state-editor" ref={autoFocus ? focusTab : undefined}>
      <Tabs label="What to change" choices={choices} value={tab} onChange={setTab}>
        <div className="state-editor-panel">
          {tab === 'subject' && <SubjectEditor {...drafting} subject={subject} offered={offered} />}
          {tab === 'messages' && <HistoryEditor {...drafting} state={state} except={own?.step} />}
          {tab === 'messages' && canAddMessage && <AddedMessageEditor {...drafting} />}
          {tab === 'system' && <SystemEditor {...drafting} system={agent.system ?? ''} />}
          {tab === 'tools' && (
            <ToolsEditor
              {...drafting}
              tools={tools}
              edits={agent.edits}
              format={model?.format ?? format}
              api={agent.model.api}
              first={offered.find(({ name }) => name === calledName(subject))?.origin}
            />
          )}
          {tab === 'model' && model?.editor}
        </div>
      </Tabs>
    </div>
  );
}

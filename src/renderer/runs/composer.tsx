import { Bot, Braces, Play, ShieldQuestionMark } from 'lucide-react';
import type { SubmitEvent } from 'react';
import { formatOf, modelLabel } from '../../shared/agent/agent.ts';
import { plural } from '../../shared/text.ts';
import { isUnsaved, openAgent } from '../agents/agent-actions.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { useDrafts } from '../agents/drafts.ts';
import { FORMAT_CHOICES } from '../agents/format-choices.ts';
import { TextButton } from '../content/fold.tsx';
import { BreakpointsButton } from '../debug/breakpoint-buttons.tsx';
import { Button } from '../ui/button.tsx';
import { Checkbox, Select, submitOnEnter, TextArea } from '../ui/fields.tsx';
import { APPROVE_CHOICES, chooseAgent, useComposer } from './composer-state.ts';
import './composer.css';

const focus = (element: HTMLElement | null) => element?.focus();

interface ComposerProps {
  chosen: UsableAgent;
  busy: boolean;
  onRun: (prompt: string) => void;
}

export function Composer({ chosen, busy, onRun }: ComposerProps) {
  const { prompt, format, approve, paused } = useComposer();
  const { model, mcpServers = {}, toolFiles = [], fixedTools = [] } = chosen.agent;
  const sources = [
    [Object.keys(mcpServers).length, 'MCP server'],
    [toolFiles.length, 'tool file'],
    [fixedTools.length, 'fixed tool'],
  ] as const;
  const tools = sources.flatMap(([count, noun]) => (count > 0 ? plural(count, noun) : []));
  const unsaved = useDrafts(({ drafts }) => isUnsaved(chosen.path, drafts.get(chosen.path)));
  const ready = prompt.trim() !== '' && !busy;
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (ready) onRun(prompt);
  }
  return (
    <form className="stack" aria-label="New run" onSubmit={submit}>
      <div className="composer">
        <TextArea
          ref={focus}
          aria-label="Message"
          placeholder={`Give ${chosen.name} something to do`}
          rows={3}
          value={prompt}
          onChange={(text) => useComposer.setState({ prompt: text })}
          onKeyDown={submitOnEnter}
        />
        <div className="composer-controls">
          <span className="composer-setting">
            <Bot aria-hidden />
            <AgentSelect value={chosen.path} onChange={chooseAgent} />
          </span>
          <span className="composer-setting">
            <Braces aria-hidden />
            <Select
              aria-label="Format"
              choices={FORMAT_CHOICES}
              value={format ?? formatOf(chosen.agent)}
              onChange={(picked) => useComposer.setState({ format: picked })}
            />
          </span>
          <span className="composer-setting">
            <ShieldQuestionMark aria-hidden />
            <Select
              aria-label="Approval"
              choices={APPROVE_CHOICES}
              value={approve}
              onChange={(picked) => useComposer.setState({ approve: picked })}
            />
          </span>
          <span className="spacer" />
          <Button type="submit" variant="primary" icon={Play} disabled={!ready}>
            Run
          </Button>
        </div>
      </div>
      <div className="composer-note row">
        <span className="spacer">
          Model: {modelLabel(model)} · {tools.join(' · ') || 'No tools'} ·{' '}
          <TextButton onClick={() => openAgent(chosen.path)}>
            {unsaved ? 'Unsaved changes are not used' : 'Settings'}
          </TextButton>
        </span>
        <BreakpointsButton />
        <Checkbox
          label="Start paused"
          checked={paused}
          onChange={(checked) => useComposer.setState({ paused: checked })}
        />
        <span>
          <kbd>Enter</kbd> runs
        </span>
      </div>
    </form>
  );
}

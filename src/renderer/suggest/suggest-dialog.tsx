import { useQuery } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { useId, useState } from 'react';
import type { Suggestion } from '../../shared/suggestion/suggestion.ts';
import { acceptanceNote } from '../../shared/suggestion/wording.ts';
import { changeAgents } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { LoadFailed, Loading } from '../ui/display.tsx';
import { showDone } from '../ui/toast.tsx';
import { SearchForm, type Draft, type StartRequest } from './search-form.tsx';
import { SearchView } from './search-view.tsx';
import { changeSuggestion, useSuggestion } from './use-suggestion.ts';
import './suggest.css';

/** The agent is read afresh, so that the tool's other edits stay as they are now. */
async function accept(suggestion: Suggestion, path: string, description: string): Promise<void> {
  const { editKey: tool } = suggestion;
  const { agent, name } = await call('agents.add', { path });
  const earlier = new Map(Object.entries(agent?.edits ?? {})).get(tool);
  const note = acceptanceNote(suggestion);
  await changeAgents(
    call('agents.editTool', { path, tool, edit: { ...earlier, description }, note }),
  );
  showDone(`The agent ${name} now has the new description of ${suggestion.tool}.`);
}

interface ActionsProps {
  suitePath: string;
  suggestion: Suggestion;
  onClose: () => void;
}

function SearchActions({ suitePath, suggestion, onClose }: ActionsProps) {
  const { status, best, gain, agentPath } = suggestion;
  const dismiss = () => changeSuggestion(suitePath, call('suggestions.dismiss', { suitePath }));
  const discard = useAction(dismiss);
  const save = useAction(async ({ path, text }: { path: string; text: string }) => {
    await accept(suggestion, path, text);
    onClose();
    await dismiss();
  });
  if (status === 'running')
    return <span className="spacer faint">The search goes on if you close this.</span>;
  return (
    <>
      <span className="spacer faint">{best && 'Nothing changes until you accept.'}</span>
      <Button onClick={() => discard.mutate()}>{best ? 'Discard' : 'New search'}</Button>
      {best && agentPath && (
        <Button
          icon={Check}
          variant={gain?.verdict === 'better' ? 'primary' : 'default'}
          busy={save.isPending}
          onClick={() => save.mutate({ path: agentPath, text: best.description })}
        >
          {gain?.verdict === 'worse' ? 'Accept anyway' : 'Accept'}
        </Button>
      )}
    </>
  );
}

interface SuggestDialogProps {
  suitePath: string;
  tool: string | undefined;
  onClose: () => void;
}

export function SuggestDialog({ suitePath, tool, onClose }: SuggestDialogProps) {
  const formId = useId();
  const [draft, setDraft] = useState<Draft>({ tool });
  const { data: suggestion, error } = useSuggestion(suitePath);
  const baseline = useQuery({
    queryKey: ['suggestion-baseline', suitePath],
    queryFn: () => call('suggestions.baseline', { suitePath }),
    enabled: suggestion === null,
    gcTime: 0,
  });
  const start = useAction((request: StartRequest) =>
    changeSuggestion(suitePath, call('suggestions.start', { suitePath, ...request })),
  );

  const stop = useAction(() =>
    changeSuggestion(suitePath, call('suggestions.cancel', { suitePath })),
  );

  function body() {
    if (suggestion) return <SearchView suggestion={suggestion} onStop={() => stop.mutate()} />;
    if (error ?? baseline.error) return <LoadFailed error={error ?? baseline.error} />;
    if (!baseline.data) return <Loading />;
    return (
      <SearchForm
        id={formId}
        plan={baseline.data}
        draft={draft}
        onChange={setDraft}
        onStart={start.mutate}
      />
    );
  }
  return (
    <Dialog
      title={suggestion ? `A description for ${suggestion.tool}` : 'Suggest a description'}
      description="A model rewrites the description from one part of the cases. Its best rewrite is measured on the rest."
      size="wide"
      onClose={onClose}
      footer={
        <>
          <Button variant="quiet" onClick={onClose}>
            Close
          </Button>
          {suggestion ? (
            <SearchActions suitePath={suitePath} suggestion={suggestion} onClose={onClose} />
          ) : (
            <Button
              type="submit"
              form={formId}
              variant="primary"
              disabled={!baseline.data}
              busy={start.isPending}
            >
              Start
            </Button>
          )}
        </>
      }
    >
      {body()}
    </Dialog>
  );
}

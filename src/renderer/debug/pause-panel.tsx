import { useQuery } from '@tanstack/react-query';
import { plural } from '../../shared/text.ts';
import type { EventOf } from '../../shared/trace/event.ts';
import { TextButton } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { Callout, Pending } from '../ui/display.tsx';
import { inEffect } from './draft.ts';
import { StateEditor } from './editors/state-editor.tsx';
import { subjectOf } from './editors/subject.ts';
import { setPauseDraft, usePauseState } from './pause-state.ts';
import './pause-panel.css';

interface PausePanelProps {
  traceId: string;
  pause: EventOf<'pause.started'>;
}

/** What can be changed where the run stands. */
export function PausePanel({ traceId, pause: { step, parent, point, reason } }: PausePanelProps) {
  const { draft, refusal } = usePauseState(step);
  const { data: state, error } = useQuery({
    // Refreshed with the trace, since a parallel call that was under way can still end.
    queryKey: ['trace', traceId, 'state', step],
    queryFn: () => call('runs.state', { id: traceId }),
  });
  const changes = inEffect(draft).length;
  return (
    <section className="pause-panel" aria-label="Pause">
      <p className="pause-reason">
        <span className="faint">Why it stopped</span> {reason}
      </p>
      {state ? (
        <StateEditor
          state={state}
          subject={subjectOf(state, parent, point === 'after-tool')}
          canAddMessage={point === 'before-model'}
          draft={draft}
          onChange={(changed) => setPauseDraft(step, changed)}
        />
      ) : (
        <Pending error={error} />
      )}
      <div className="pause-outlook stack">
        {refusal !== null && (
          <div role="alert">
            <Callout tone="failure">{refusal} The run is still paused.</Callout>
          </div>
        )}
        <p className="row">
          <span className="spacer muted">
            {changes > 0
              ? `${plural(changes, 'change')} will be made when you continue or step.`
              : 'Change anything here, then continue or step.'}
          </span>
          {draft.length > 0 && (
            <TextButton onClick={() => setPauseDraft(step, [])}>Discard</TextButton>
          )}
        </p>
      </div>
    </section>
  );
}

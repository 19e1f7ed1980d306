import type { EventOf } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import { JsonText } from './json-text.tsx';
import { JsonTree } from './json-tree.tsx';
import './tool-call.css';

export function CallArguments({ call }: { call: EventOf<'tool.requested'> }) {
  if (call.arguments !== null)
    return <JsonTree value={call.arguments} violations={call.violations} />;
  return (
    <>
      <JsonText text={call.argumentsText} lines={8} />
      <p className="json-violation">This could not be read as a JSON object.</p>
    </>
  );
}

export function Progress({ mark: { fraction, text } }: { mark: Step['progress'][number] }) {
  return (
    <div className="progress">
      <p className="row">
        <span className="spacer truncate">{text ?? 'Working…'}</span>
        {fraction !== null && <span className="numeric">{Math.round(fraction * 100)}%</span>}
      </p>
      {fraction !== null && <progress value={fraction} aria-label="Progress" />}
    </div>
  );
}

/** Stands in for a result that has not come. */
export function NoResult({ step, asking }: { step: Step; asking: boolean }) {
  if (step.status === 'cancelled' || step.status === 'interrupted') {
    return <p className="absent">No result: the run was {step.status}.</p>;
  }
  const mark = step.progress.at(-1);
  if (mark) return <Progress mark={mark} />;
  return <p className="absent">{asking ? 'Waiting for approval…' : 'Waiting for the result…'}</p>;
}

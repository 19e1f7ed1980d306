import { memo } from 'react';
import Markdown, { type Components } from 'react-markdown';
import type { Step } from '../../shared/trace/step.ts';
import { useChangedEventsAt } from '../debug/use-changed-events.ts';

const MORE_THAN_FITS = 400;
const KEPT_ELEMENTS = ['code', 'em', 'strong', 'li'];

/** A list item keeps its marker as written: a whole answer can be "42." */
function inlineLists(text: string): Components {
  return {
    li: ({ node, children }) => (
      <>
        {text.slice(node?.position?.start.offset).split(/\s/, 1)} {children}
      </>
    ),
  };
}

/** The start of an answer as running text, with the emphasis that a step's `outcome` lacks. */
export const AnswerText = memo(function AnswerText(props: { traceId: string; step: Step }) {
  const { data, error } = useChangedEventsAt(props.traceId, props.step, ['model.ended']);
  if (!data && !error) return null;
  const decision = data?.[0]?.decision;
  if (decision?.kind !== 'final' || decision.text.trim() === '') return props.step.outcome;
  const text = decision.text.slice(0, MORE_THAN_FITS);
  return (
    <Markdown components={inlineLists(text)} allowedElements={KEPT_ELEMENTS} unwrapDisallowed>
      {text}
    </Markdown>
  );
});

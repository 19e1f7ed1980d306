import type { EventOf } from '../trace/event.ts';
import type { Finding } from '../trace/step.ts';
import { lastCall, since, threadOf, toolsPrint } from './between-calls.ts';
import { changeEvidence } from './evidence.ts';
import { historyChange, isAnotherConversation, resultsLeftOut, systemText } from './history.ts';
import { offerChange } from './tool-changes.ts';
import { kind, type Rule } from './rule.ts';
import type { Detector } from './watch.ts';

type Seen = EventOf<'model.context'>;

function promptChange(was: Seen, now: Seen): Finding[] {
  const [before, after] = [systemText(was), systemText(now)];
  if (before === after) return [];
  const finding: Finding = {
    code: 'prompt-changed',
    severity: 'info',
    message: 'The system prompt is not the one that the call before this one saw.',
    step: now.step,
    evidence: changeEvidence('System prompt', [was.step, before], [now.step, after]),
  };
  return [finding];
}

/** Compares what a model call saw with what its agent's call before it saw. */
const detectContextChanges: Detector = (now, watch) => {
  // An empty context is one that a captured source did not record.
  if (now.type !== 'model.context' || now.context.length === 0) return;
  const last = lastCall.get(watch, threadOf(watch, now.step));
  if (last === null || last.step === now.step) return;
  const { userSpoke, userChangedHistory, userChangedSettings, serverListChanged, gotResult } =
    since.get(watch);
  const hasOnlyGrown =
    now.seenBefore >= last.messageCount && now.context.length > last.messageCount;
  // The usual case, which needs no look at the earlier context.
  if (hasOnlyGrown && toolsPrint(now.tools) === last.toolsPrint) return;

  const was = watch.earlier(last.step, 'model.context');
  if (!was?.context.length || isAnotherConversation(was, now)) return;
  if (!userChangedHistory) {
    const hadCalls = watch.step(last.step)?.decision === 'calls';
    watch.report(
      ...historyChange(was, now),
      ...(gotResult && hadCalls ? resultsLeftOut(was, now) : []),
    );
  }
  if (userChangedSettings || serverListChanged) return;
  const toolChanges = offerChange(was, now, !userSpoke);
  // The text formats list the tools in the system prompt.
  const isExplained = toolChanges.length > 0 || userChangedHistory;
  watch.report(...toolChanges, ...(isExplained ? [] : promptChange(was, now)));
};

export const contextChanges: Rule = {
  detect: detectContextChanges,
  kinds: {
    'history-dropped': kind(
      'History dropped',
      'The model no longer knows what those messages said. If the trimming is meant, keep the task and the results that it still needs.',
      'fork',
    ),
    'history-rewritten': kind(
      'History rewritten',
      "Only append to the history. A rewrite changes what the model believes it did, and voids the provider's prompt cache from there on.",
      'fork',
    ),
    'prompt-changed': kind(
      'System prompt changed',
      "Put what changes, such as the time, in the last message. A new system prompt voids the provider's prompt cache.",
    ),
  },
};

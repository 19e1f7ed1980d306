import { kind, type Rule } from './rule.ts';

export const CHECK_SERVER =
  "The fault is in the MCP server. Its log and frames are in the step's traffic.";

/** What the loop, the MCP client, the proxy and the importers note in their events. */
export const NOTE_KINDS: Rule['kinds'] = {
  'step-limit': kind(
    'Step limit',
    'Look for a loop or an error that repeats before you raise the limit.',
    'fork',
    'agent',
  ),
  'model-error': kind(
    'Model call failed',
    "Check the model's address, name and key. The raw response has the server's own words.",
    'fork',
    'agent',
  ),
  'edited-in-flight': kind(
    'Edited in flight',
    "If it helped, make the same change in your agent's own code, then switch the edit off.",
  ),
  'answered-from-recording': kind(
    'Answered from a recording',
    "Nothing. To ask a model, point the agent at an upstream's address again.",
  ),
  'recording-differs': kind(
    'Differs from the recording',
    'Compare the two traces. If the change is meant, record the run again.',
  ),
  retried: kind('Retried', 'Nothing, unless it happens often.'),
  'server-error': kind(
    'Server failed',
    "Check the server's command or address. Its log is in the step's traffic.",
    'agent',
  ),
  'no-tools': kind(
    'No tools',
    'Check that this is the server you meant, and its arguments.',
    'agent',
  ),
  'bad-paging': kind('Bad paging', CHECK_SERVER),
  'dropped-attributes': kind(
    'Span cut short',
    'Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT where the agent runs, and record it again.',
  ),
  'output-mismatch': kind(
    'Result breaks its output schema',
    'Correct the result or the outputSchema in the server. Stricter clients refuse such a result.',
  ),
  'needs-legacy': kind(
    'Needs the legacy era',
    'Connect in the legacy era, or have the tool return input_required.',
    'agent',
  ),
  'withheld-variable': kind(
    'A variable may be missing',
    "Add the variable to the tool file's environment.",
    'agent',
  ),
  'malformed-tool': kind('Malformed tool', CHECK_SERVER),
  'duplicate-tool': kind('Duplicate tool', CHECK_SERVER),
  'no-subscription': kind('No change notices', CHECK_SERVER),
  'log-on-stdout': kind(
    'Log on standard output',
    'Have the server log to standard error. Its standard output is for the protocol alone.',
  ),
  'unusable-schema': kind(
    'Unusable schema',
    "Fix the tool's schema. Lint names the place.",
    'edit',
  ),
  template: kind('Faulty template', "Fix the agent's prompt template.", 'agent'),
  'unused-edit': kind('Unused edit', 'Remove the edit, or correct the name in it.', 'agent'),
  'dropped-reasoning': kind(
    'Reasoning left out',
    'The model goes on without it. To keep it, make the change before the first model call.',
  ),
  'failed-task': kind(
    'Failed task',
    'Start at the first missed action. If there is none, look for a call that the task did not ask for.',
  ),
  'missed-action': kind(
    'Missed action',
    'Read what the model had been told by then, and fork with a clearer prompt or description.',
    'fork',
  ),
  'unclear-log': kind(
    'Unclear log',
    'Import the log with its colours, as a redirect to a file keeps them, or record the agent through the proxy.',
  ),
  'internal-error': kind(
    'Internal error',
    'This is a fault in Loopscope. Export the trace and report it.',
  ),
};

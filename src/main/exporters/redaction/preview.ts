import type { RedactedValue, RedactionPreview } from '../../../shared/export/redaction.ts';
import { clip } from '../../../shared/text.ts';
import { stepIdOf, type EventType } from '../../../shared/trace/event.ts';
import type { Step } from '../../../shared/trace/step.ts';
import { applyEdits } from './edits.ts';
import type { Redactor, Sighting } from './redactor.ts';

const MAX_VALUES = 200;
const CONTEXT_LENGTH = 40;

const PLACES: Partial<Record<EventType, string>> = {
  'run.started': 'The agent’s settings',
  'user.message': 'A user message',
  'discovery.ended': 'The tools of',
  'model.context': 'The context of',
  'http.request': 'The request of',
  'http.response': 'The response of',
  'model.delta': 'The reply of',
  'model.ended': 'The reply of',
  'tool.requested': 'The arguments of',
  'tool.ended': 'The result of',
  'mcp.frame': 'An MCP frame',
  'server.log': 'A server’s log',
};

function placeOf({ event }: Sighting, redactor: Redactor, steps: readonly Step[]): string {
  if (event === 'title') return 'The title';
  if (event === 'remark') return 'The note or a tag';
  const place = PLACES[event.type] ?? 'A step';
  const step = steps.find(({ id }) => id === stepIdOf(event));
  if (!place.endsWith(' of')) return place;
  if (step?.kind !== 'model') return `${place} ${clip(redactor.text(step?.name || 'a step'), 40)}`;
  return `${place} model call ${steps.filter(({ kind }) => kind === 'model').indexOf(step) + 1}`;
}

/** At most a quarter of it, as a preview may end up in a log. */
function hintOf(value: string): string {
  const characters = Array.from(value);
  const shown = Math.min(8, Math.floor(characters.length / 4));
  return `${characters.slice(0, shown).join('')}…`;
}

function describe(sighting: Sighting, redactor: Redactor, steps: readonly Step[]): RedactedValue {
  const { hit, text } = sighting;
  const edits = [...hit.edits, ...redactor.editsIn(text)];
  const { start = 0, end = 0 } = hit.edits[0] ?? {};
  const oneLine = (part: string) => part.replace(/\s+/g, ' ').toWellFormed();
  return {
    rule: hit.rule,
    hint: oneLine(hintOf(hit.value)),
    place: placeOf(sighting, redactor, steps),
    before: oneLine(applyEdits(text, edits, Math.max(0, start - CONTEXT_LENGTH), start)),
    after: oneLine(applyEdits(text, edits, end, Math.min(text.length, end + CONTEXT_LENGTH))),
  };
}

export function previewOf(
  redactor: Redactor,
  steps: readonly Step[],
  patterns: readonly string[],
): RedactionPreview {
  const sightings = [...redactor.sightings.values()];
  return {
    total: sightings.length,
    values: sightings.slice(0, MAX_VALUES).map((each) => describe(each, redactor, steps)),
    unmatched: patterns.filter((pattern) => !redactor.matchedRules.has(pattern)),
  };
}

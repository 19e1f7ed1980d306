import type { Edits } from '../../shared/agent/agent.ts';
import { parameterDescriptions } from '../../shared/agent/apply-edit.ts';
import { qualifiedName } from '../../shared/agent/offer-tools.ts';
import { eventsOfType, type Recorded } from '../../shared/trace/event.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useTraceEvents } from '../data/trace-queries.ts';
import { WordDiff } from '../edits/word-diff.tsx';
import { ChangeNote } from './change-notes.tsx';
import { settingChanges } from './settings-changes.ts';

/** The servers' own texts, in the shape of edits and under both of a tool's keys. */
function servedTexts(events: readonly Recorded[]): Edits {
  const servers = new Map(
    eventsOfType(events, 'discovery.started').map(({ step, server }) => [step, server]),
  );
  return Object.fromEntries(
    eventsOfType(events, 'discovery.ended').flatMap(({ step, tools }) =>
      tools.flatMap((definition) => {
        const { name, description, inputSchema } = definition;
        const parameters = Object.fromEntries(parameterDescriptions(inputSchema));
        const keys = [name, qualifiedName({ server: servers.get(step) ?? '', definition })];
        return keys.map((key) => [key, { name, description, parameters }]);
      }),
    ),
  );
}

/** How the settings of the last `run.started` up to `seq` differ from those before it. */
export function SettingsNote({ trace, seq }: { trace: TraceSummary; seq: number }) {
  const { data = [] } = useTraceEvents(trace, [
    'run.started',
    'discovery.started',
    'discovery.ended',
  ]);
  const events = data.filter((event) => event.seq <= seq);
  const [before, after] = eventsOfType(events, 'run.started').slice(-2);
  if (!before || !after) return null;
  const changes = settingChanges(before.agent, after.agent, servedTexts(events));
  if (changes.length === 0) return null;
  return (
    <ChangeNote title="Settings changed by the user">
      {changes.map(({ name, ...texts }) => (
        <div key={name} className="change-original">
          <span className="faint">{name}</span>
          <div>
            <WordDiff {...texts} />
          </div>
        </div>
      ))}
    </ChangeNote>
  );
}

import type { EventDraft } from '../../../shared/trace/event.ts';
import { timed } from '../../../shared/trace/testing/events.ts';
import type { Store } from '../store.ts';

export async function record(
  store: Store,
  drafts: EventDraft[],
  title = 'Untitled',
): Promise<string> {
  const id = await store.create({ title, agentPath: null, rerunOf: null });
  await store.append(id, timed(drafts));
  return id;
}

import { workerData } from 'node:worker_threads';
import { answerRequests } from '../threads/answer-requests.ts';
import { directOperations } from './direct.ts';
import type { Access, Operations } from './operations.ts';
import { RepeatedLists, type SentEvent } from './repeated-lists.ts';

export interface StoreSettings {
  home: string;
  access: Access;
}

const { home, access }: StoreSettings = workerData;
const run = directOperations(home, access);
const lists = new RepeatedLists();

answerRequests<keyof Operations>(({ name, args }) => {
  if (name !== 'append') return run(name, args);
  const [id, events] = args as [string, SentEvent[]];
  return run(name, [id, lists.restore(id, events)]);
});

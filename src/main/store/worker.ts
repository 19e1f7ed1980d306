import { workerData } from 'node:worker_threads';
import { answerRequests } from '../threads/answer-requests.ts';
import { directOperations } from './direct.ts';
import type { Access, Operations } from './operations.ts';

export interface StoreSettings {
  home: string;
  access: Access;
}

const { home, access }: StoreSettings = workerData;
const run = directOperations(home, access);

answerRequests<keyof Operations>(({ name, args }) => run(name, args));

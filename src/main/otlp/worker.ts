import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../shared/errors.ts';
import { errorCode } from '../files/text-file.ts';
import { explainDatabaseError, openDatabase } from '../store/database.ts';
import { Refusal, type ExportRequest, type Receipt, type RefusalStatus } from './export-request.ts';
import { Ingest } from './ingest.ts';

/** `catch-up` is the receiver's clock, and `close` ends every open trace. */
export type IngestRequest = ExportRequest | 'catch-up' | 'close';

/** Replies come in the order of the requests. */
export type IngestReply =
  | { receipt: Receipt; isSettled: boolean; isBehind: boolean }
  | { error: string; status: RefusalStatus };

const home = String(workerData);
const db = openDatabase(home);
const ingest = new Ingest(db);

function carryOut(request: IngestRequest): Receipt {
  if (typeof request !== 'string') return ingest.take(request);
  if (request === 'catch-up') ingest.catchUp();
  else {
    ingest.catchUp(0);
    db.close();
  }
  return { rejected: 0, reason: '' };
}

function answer(request: IngestRequest): IngestReply {
  try {
    const receipt = carryOut(request);
    return { receipt, isSettled: ingest.isSettled, isBehind: ingest.isBehind };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message, status: error.status };
    // Only the database's trouble can pass, so only that is worth sending again.
    const status = errorCode(error).startsWith('SQLITE_') ? 503 : 400;
    return { error: messageOf(explainDatabaseError(error, home)), status };
  }
}

parentPort?.on('message', (request: IngestRequest) => parentPort?.postMessage(answer(request)));

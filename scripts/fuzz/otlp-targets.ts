import { decodeRequest } from '../../src/main/otlp/decode-request.ts';
import type { ExportRequest, Signal } from '../../src/main/otlp/export-request.ts';
import { Ingest } from '../../src/main/otlp/ingest.ts';
import { encodeProtobuf } from '../../src/main/otlp/protobuf.ts';
import { readRecords } from '../../src/main/otlp/read-records.ts';
import { openDatabase } from '../../src/main/store/database.ts';
import { InputError } from '../../src/shared/errors.ts';
import { assembleTrace } from '../../src/shared/spans/write-spans.ts';
import { followWriter } from './follow.ts';
import { asDocument, json, type Sample } from './samples/sample.ts';
import { LOGS_REQUESTS, TRACES_REQUESTS } from './samples/spans.ts';
import type { Target } from './targets.ts';

const REQUESTS = { traces: TRACES_REQUESTS, logs: LOGS_REQUESTS };
const ROLL_BACK = Symbol('roll back');

const asProtobuf =
  (signal: Signal) =>
  (value: unknown): Sample => ({
    value,
    write(changed) {
      try {
        return encodeProtobuf(signal, json(changed));
      } catch {
        // Protobuf cannot hold a value of the wrong type, so this is JSON sent under the wrong name.
        return json(changed);
      }
    },
  });

function derive(request: ExportRequest): void {
  const { byTrace } = readRecords(decodeRequest(request));
  if (byTrace.size === 0) throw new InputError('Every record was rejected.');
  for (const records of byTrace.values()) {
    followWriter((writer) => assembleTrace(records).writeTo(writer));
  }
}

export function otlpTargets(home: string): Target[] {
  const db = openDatabase(home);

  /** Nothing stays, or each input would join the trace of the one before. */
  function ingest(request: ExportRequest): void {
    try {
      db.write(() => {
        const receiver = new Ingest(db);
        receiver.take(request);
        receiver.catchUp(0);
        throw ROLL_BACK;
      });
    } catch (error) {
      if (error !== ROLL_BACK) throw error;
    }
  }

  const target = (signal: Signal, encoding: ExportRequest['encoding'], share: number): Target => ({
    name: `OTLP ${signal}, ${encoding}`,
    share,
    samples: REQUESTS[signal].map(encoding === 'json' ? asDocument : asProtobuf(signal)),
    read: (body, dice) =>
      (dice.chance(0.05) ? ingest : derive)({ signal, encoding, compression: null, body }),
  });
  return [
    target('traces', 'json', 30),
    target('traces', 'protobuf', 16),
    target('logs', 'json', 5),
    target('logs', 'protobuf', 5),
  ];
}

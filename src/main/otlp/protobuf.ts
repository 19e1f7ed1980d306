import protobuf from 'protobufjs';
import type { JsonObject } from '../../shared/json.ts';
import type { Signal } from './export-request.ts';

/**
 * The fields that are read or answered, by their numbers in OTLP 1. The others are skipped. This
 * edition tells a zero from an absent field without a `oneof`, which is slow to decode.
 */
const { root } = protobuf.parse(`
  edition = "2023";
  option features.utf8_validation = NONE;
  message Value {
    string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
    List array_value = 5; Pairs kvlist_value = 6; bytes bytes_value = 7;
  }
  message List { repeated Value values = 1; }
  message Pairs { repeated Pair values = 1; }
  message Pair { string key = 1; Value value = 2; }
  message Resource { repeated Pair attributes = 1; }
  message Scope { string name = 1; string version = 2; }

  message traces { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans {
    Resource resource = 1; repeated ScopeSpans scope_spans = 2;
    repeated ScopeSpans instrumentation_library_spans = 1000;
  }
  message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    int32 kind = 6; fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated Pair attributes = 9; uint32 dropped_attributes_count = 10; repeated Event events = 11;
    repeated Link links = 13; Status status = 15; fixed32 flags = 16;
  }
  message Event { fixed64 time_unix_nano = 1; string name = 2; repeated Pair attributes = 3; }
  message Link { bytes trace_id = 1; bytes span_id = 2; repeated Pair attributes = 4; }
  message Status { string message = 2; int32 code = 3; }

  message logs { repeated ResourceLogs resource_logs = 1; }
  message ResourceLogs { Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
  message ScopeLogs { Scope scope = 1; repeated Log log_records = 2; }
  message Log {
    fixed64 time_unix_nano = 1; string severity_text = 3; Value body = 5;
    repeated Pair attributes = 6; bytes trace_id = 9; bytes span_id = 10;
    fixed64 observed_time_unix_nano = 11; string event_name = 12;
  }

  message answer { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected = 1; string error_message = 2; }
  message refusal { int32 code = 1; string message = 2; }
`);

type MessageName = Signal | 'answer' | 'refusal';

const ID_FIELD = /^(trace|span|parentSpan)Id$/;

export function decodeProtobuf(name: MessageName, bytes: Uint8Array): JsonObject {
  return { ...root.lookupType(name).decode(bytes) };
}

/** From OTLP's JSON form, which writes ids in hex where protobuf's own has base64. */
export function encodeProtobuf(name: MessageName, json: string): Uint8Array<ArrayBuffer> {
  const message = JSON.parse(json, (key, value) =>
    ID_FIELD.test(key) ? Buffer.from(value, 'hex') : value,
  );
  const type = root.lookupType(name);
  return new Uint8Array(type.encode(type.fromObject(message)).finish());
}

export const SPAN_TABLES = `
  -- A trace that came over OTLP. Its events are made from its records, anew when a late one comes.
  CREATE TABLE span_traces (
    trace INTEGER PRIMARY KEY REFERENCES traces ON DELETE CASCADE,
    otel_id TEXT NOT NULL UNIQUE,
    -- The title that the records gave, to tell when the user has chosen another.
    title TEXT NOT NULL,
    -- Set while there are records that the events do not show yet.
    stale INTEGER NOT NULL,
    -- Of the events so far, while the trace waits for its root. Null once it has ended.
    digest TEXT
  ) STRICT;
  CREATE INDEX span_traces_unsettled ON span_traces (otel_id) WHERE stale OR digest IS NOT NULL;

  -- The new spans and logs of one request: a block of lines, packed as events are and sharing their contents.
  CREATE TABLE span_batches (
    key INTEGER PRIMARY KEY,
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    data ANY NOT NULL
  ) STRICT;
  CREATE INDEX span_batches_by_trace ON span_batches (trace);

  -- Tells a record that is sent again.
  CREATE TABLE span_hashes (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    hash BLOB NOT NULL,
    PRIMARY KEY (trace, hash)
  ) STRICT, WITHOUT ROWID;
`;

export const REMARK_TABLES = `
  -- A trace's note and tags, if it has any. They are searched with its title.
  CREATE TABLE remarks (
    trace INTEGER PRIMARY KEY REFERENCES traces ON DELETE CASCADE,
    json TEXT NOT NULL
  ) STRICT;

  -- For filtering: "folded" is the tag in lower case.
  CREATE TABLE tags (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    folded TEXT NOT NULL,
    tag TEXT NOT NULL,
    PRIMARY KEY (trace, folded)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX tags_by_name ON tags (folded);
`;

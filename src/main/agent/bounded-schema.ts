import { createContext, Script } from 'node:vm';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { SCHEMA_LIMIT_MS } from '../../shared/limits.ts';
import { onceEach } from '../../shared/once-each.ts';

const TOO_SLOW = 'it takes more than a second to check';
/** Without these, compiling and checking take time in proportion to the schema and the value. */
const COSTLY_KEYWORD = /"(?:pattern|patternProperties|uniqueItems|\$\w*[rR]ef)":/;
const LONG_SCHEMA_LENGTH = 20_000;
const MAX_KEPT_SCHEMAS = 500;

const timed = { script: new Script('work()'), context: createContext({ work: undefined }) };

/** A pattern can backtrack for years, and only a script can be stopped in the middle of one. */
function inTime<Result>(work: () => Result): Result {
  timed.context.work = work;
  try {
    return timed.script.runInContext(timed.context, { timeout: SCHEMA_LIMIT_MS });
  } catch (error) {
    if (!isJsonObject(error) || error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(TOO_SLOW, { cause: error });
  }
}

type Check<Result> = (value: unknown) => Result;

function bounded<Result>(text: string, compile: () => Check<Result>): Check<Result> {
  const isCostly = text.length > LONG_SCHEMA_LENGTH || COSTLY_KEYWORD.test(text);
  let check: Check<Result> | undefined;
  let failure: unknown;
  return (value) => {
    if (failure) throw failure;
    try {
      const ready = (check ??= isCostly ? inTime(compile) : compile());
      return isCostly ? inTime(() => ready(value)) : ready(value);
    } catch (error) {
      // The schema has had its second. Any other fault of a check may be this value's alone.
      if (!check || (isJsonObject(error) && error.message === TOO_SLOW)) failure = error;
      throw error;
    }
  };
}

/** Checks values against schemas that anyone may have written. Throws if a schema cannot be used. */
export function boundedChecker<Result>(compile: (schema: JsonObject) => Check<Result>) {
  // Each of a thousand imported traces brings a copy of the same few schemas.
  const byText = new Map<string, Check<Result>>();
  const checkOf = onceEach((schema: JsonObject) => {
    const text = JSON.stringify(schema);
    const check = byText.get(text) ?? bounded(text, () => compile(schema));
    if (byText.size >= MAX_KEPT_SCHEMAS) byText.clear();
    if (text.length <= LONG_SCHEMA_LENGTH) byText.set(text, check);
    return check;
  });
  return (schema: JsonObject, value: unknown): Result => checkOf(schema)(value);
}

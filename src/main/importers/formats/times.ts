import { stringOf, type JsonObject } from '../../../shared/json.ts';
import { msOfDate, numberAt, textAt } from '../../../shared/spans/values.ts';
import { clip } from '../../../shared/text.ts';
import type { RecordPlace } from '../format.ts';

/** Later than any count of seconds, and earlier than any of milliseconds. */
const FIRST_MILLISECONDS = 1e11;
const FIRST_MICROSECONDS = 1e14;
const FIRST_NANOSECONDS = 1e17;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d)[-/.](\d\d)[Tt ](\d\d:\d\d)(:[\d.,]+)? ?(.*)$/;
/** As in an HTTP header, or as JavaScript prints a date. */
const MONTH_NAMED =
  /^(?:\w{3},? )?(?:\d\d? [a-z]{3,9}|[a-z]{3,9} \d\d?),? \d{4},? \d\d?:[\d:.]+(?: [AP]M)?( (?:GMT|UTC|[+-]\d{4}).*)?$/i;

/** Every way to write a time in which the day cannot be taken for the month. No zone means UTC. */
function msOfText(text: string): number | null {
  const [, year, month, day, minutes, seconds = ':00', zone = ''] = YEAR_FIRST.exec(text) ?? [];
  const offset = zone.replace(/^(?:UTC|GMT|z)/, '').replace(/^[+-]\d\d$/, '$&:00');
  if (year)
    return msOfDate(`${year}-${month}-${day}T${minutes}${seconds.replace(',', '.')}${offset}`);
  const named = MONTH_NAMED.exec(text);
  return (named && Date.parse(named[1] ? text : `${text} UTC`)) || null;
}

/** A date and time, or a count since 1970 in any unit from seconds to nanoseconds. */
export function timeOf(value: unknown): number | null {
  const count = numberAt(stringOf(value));
  if (count === undefined || count <= 0) return msOfText(textAt(value)?.trim() ?? '');
  if (count < FIRST_MILLISECONDS) return count * 1000;
  if (count < FIRST_MICROSECONDS) return count;
  return count / (count < FIRST_NANOSECONDS ? 1000 : 1_000_000);
}

/** A time such as 03/01/2026 is two different days, so it stays unknown, and the user is told. */
export function reportUnreadTimes(place: RecordPlace, record: JsonObject, ...keys: string[]): void {
  const key = keys.find(
    (each) => /[1-9]/.test(textAt(record[each]) ?? '') && timeOf(record[each]) === null,
  );
  if (!key) return;
  const given = clip(stringOf(record[key]), 40);
  place.complain(`its ${key} "${given}" is no clear time. Write it as 2026-03-01T10:00:00Z`);
}

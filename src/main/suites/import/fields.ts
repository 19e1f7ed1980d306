/** For each part of a case, the names that people give it. The first that is present counts. */
const NAMES = {
  prompt:
    'prompt userprompt query userquery question userquestion input userinput usermessage request userrequest utterance instruction message text user',
  messages: 'messages conversation',
  system: 'system systemprompt systemmessage',
  expect:
    'expect expectedtool expectedtoolname expectedfunction expectedtoolcall expectedcall expectedtools expectedtoolcalls expected correcttool goldtool targettool groundtruth toolname tool functionname ideal target label function',
  arguments:
    'expectedarguments expectedargs expectedparameters expectedparams arguments args toolarguments toolargs toolinput parameters params',
  tools: 'tools availabletools functions',
  id: 'id caseid testid',
  name: 'name title',
};

export type Field = keyof typeof NAMES;

/** One record of a file, under the file's own field names. */
export interface Row {
  line: number;
  values: Map<string, unknown>;
}

const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, '');

/** Which of these names stands for each field. Case, spaces and punctuation do not matter. */
export function fieldsAmong(names: readonly string[]): Map<Field, string> {
  const byPlainName = new Map(names.toReversed().map((name) => [plain(name), name]));
  const found = new Map<Field, string>();
  for (const [field, known] of Object.entries(NAMES) as [Field, string][]) {
    const name = known.split(' ').flatMap((candidate) => byPlainName.get(candidate) ?? [])[0];
    if (name !== undefined) found.set(field, name);
  }
  return found;
}

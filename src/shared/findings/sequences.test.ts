import { describe, expect, test } from 'vitest';
import type { EventDraft } from '../trace/event.ts';
import { foldTrace } from '../trace/fold.ts';
import { textMessage } from '../trace/message.ts';
import { RUN_STARTED } from '../trace/testing/events.ts';
import { Captured, offered, resultMessage, toolEnded } from './testing/captured.ts';

const search = { name: 'search_web' };
const faults = (trace: Captured) => trace.verdicts().filter((line) => !line.startsWith('info'));
const started = (cause: 'resume' | 'fork' | 'change') => ({ ...RUN_STARTED, cause }) as EventDraft;

describe('repeats', () => {
  test('become a loop at the third time, whatever the order of the keys', () => {
    const [one, other] = [{ args: { a: 1, b: 2 } }, { args: { b: 2, a: 1 } }];
    const trace = new Captured().use(one).use(other).use(one).use(one);
    expect(trace.verdicts()).toEqual([
      'warning repeated-call tool-2',
      'warning? loop tool-3',
      'info repeated-call tool-4',
    ]);
    expect(trace.findings()[1]?.evidence.map(({ step }) => step)).toEqual(['tool-1', 'tool-2']);
  });

  test('are a loop when two calls take turns', () => {
    const trace = new Captured().use({}).use(search).use({}).use(search).use({}).use(search);
    expect(faults(trace)).toEqual([
      'warning repeated-call tool-4',
      'warning repeated-call tool-5',
      'warning? loop tool-6',
    ]);
  });

  test('are no fault after something new, or for a new message', () => {
    const trace = new Captured().use({}).use(search).use({}).answer().user('And now?').use({});
    expect(trace.verdicts()).toEqual(['info repeated-call tool-3']);
  });

  test('were polling, once the result changes', () => {
    const trace = new Captured();
    for (let count = 0; count < 4; count++) trace.use({ result: 'Pending' }).use(search);
    expect(faults(trace)).not.toEqual([]);
    trace.use({ result: 'Done' });
    expect(trace.verdicts()).toEqual([]);
    expect(foldTrace(trace.events()).totals).toMatchObject({ warnings: 0, findingCounts: [] });
  });
});

describe('a call with no result', () => {
  const stopped = (status: 'cancelled' | 'interrupted') =>
    new Captured()
      .use({}, { ...search, result: null })
      .add({ type: 'tool.started', step: 'tool-2', attempt: 1 })
      .add({ type: 'step.abandoned', step: 'tool-2', status })
      .end(status);

  test('is as grave as the way that the run ended', () => {
    expect(new Captured().use({ result: null }).end().verdicts()).toEqual([
      'error call-without-result tool-1',
    ]);
    expect(stopped('cancelled').verdicts()).toEqual(['info call-without-result tool-2']);
    expect(stopped('interrupted').findings()).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('may have taken effect') },
    ]);
  });

  test('is cleared when it is asked again, or answered late', () => {
    const trace = stopped('interrupted');
    const request = trace.drafts.findLast((draft) => draft.type === 'tool.requested')!;
    trace.add(
      started('resume'),
      { ...request, step: 'again' },
      toolEnded('again', 'tool-2', 'Yes'),
    );
    trace.history.push(resultMessage('tool-2', 'Yes'));
    expect(trace.answer().verdicts()).toEqual([]);

    const late = new Captured()
      .use({ result: null })
      .end()
      .add(toolEnded('tool-1', 'tool-1', 'Yes'));
    expect(late.verdicts()).toEqual([]);
  });

  test('stays when a follow-up only stands in for the result', () => {
    const trace = stopped('interrupted');
    trace.history.push(resultMessage('tool-2', 'The run was stopped.'));
    expect(trace.user('Go on').answer().verdicts()).toEqual(['warning call-without-result tool-2']);
  });

  test('is found on the model call when no step was recorded for it', () => {
    const trace = new Captured().use({ result: null });
    trace.drafts.pop();
    expect(trace.end().verdicts()).toEqual(['error call-without-result model-1']);
  });

  test('is found once in the contexts that hold it', () => {
    const trace = new Captured()
      .use({ result: null }, search)
      .use({ args: { a: 1 } })
      .answer();
    expect(trace.verdicts()).toEqual(['error call-without-result model-2']);
    expect(trace.marked()).toEqual(['get_weather({})']);
  });
});

test('a result with no call is found among the events, and in a context', () => {
  const stray = toolEnded('nowhere', 'x', 'Stray');
  const trace = new Captured().add(stray, stray);
  trace.history.push(resultMessage('y', 'Lost'));
  expect(trace.use({}).answer().verdicts()).toEqual([
    'error result-without-call model-1',
    'error result-without-call null',
  ]);
  expect(trace.marked()).toEqual(['Lost', 'Stray']);
});

describe('history', () => {
  const twoCalls = () => new Captured().use({ result: 'Rain in Oslo today.' }).use(search);

  test('that was dropped is quoted from the call that still saw it', () => {
    const trace = twoCalls().edit(({ history }) => history.splice(2, 2));
    expect(trace.answer().findings()).toMatchObject([
      {
        code: 'history-dropped',
        guess: false,
        step: 'model-3',
        message: expect.stringContaining('2 of the 3 messages'),
        evidence: [{ step: 'model-2', label: 'Message 3, now gone' }],
      },
    ]);
  });

  test('that was rewritten shows the words that changed', () => {
    const trace = twoCalls();
    trace.history[3] = resultMessage('tool-1', 'Rain in Ottawa today.');
    expect(trace.answer().verdicts()).toEqual(['warning history-rewritten model-3']);
    expect(trace.marked()).toEqual(['Oslo', 'Ottawa']);
    const inserted = twoCalls().edit(({ history }) =>
      history.splice(2, 0, textMessage('user', 'Psst')),
    );
    expect(inserted.answer().marked()).toEqual(['Psst']);
  });

  test('that leaves out the last results, or all earlier turns, is dropped', () => {
    const forgetful = new Captured().use({}).edit(({ history }) => history.splice(2));
    expect(forgetful.answer().verdicts()).toEqual(['warning history-dropped model-2']);
    const amnesic = new Captured().answer().edit(({ history }) => history.splice(1));
    expect(amnesic.user('And?').answer().verdicts()).toEqual(['warning? history-dropped model-2']);
  });

  test.each<EventDraft>([
    started('fork'),
    started('change'),
    {
      type: 'step.changed',
      step: 'user-1',
      change: { kind: 'message', message: textMessage('user', 'New') },
    },
  ])('and tools that the user changed are no fault (%#)', (change) => {
    const trace = twoCalls().add(change);
    trace.history[1] = textMessage('user', 'New');
    if (change.type === 'run.started') trace.tools = [offered('get_weather', 'Rain or shine.')];
    expect(trace.answer().verdicts()).toEqual([]);
  });

  test('is not rewritten by stripped reasoning, a growing scratchpad, or another agent', () => {
    const trace = new Captured().answer();
    const [, , reply] = trace.history;
    trace.history[2] = { ...reply!, parts: [{ type: 'reasoning', text: 'Hm' }, ...reply!.parts] };
    trace.user('Again').answer();
    trace.history[2] = { ...reply!, providerFields: { cache: true } };
    expect(trace.user('More').answer().verdicts()).toEqual([]);

    const scratchpad = new Captured('react').answer();
    scratchpad.history = [
      scratchpad.history[0]!,
      textMessage('user', 'Help me.\nObservation: Rain'),
    ];
    scratchpad.answer();
    scratchpad.history = [textMessage('system', 'You judge.'), textMessage('user', 'Score this.')];
    scratchpad.tools = [offered('score')];
    expect(scratchpad.answer().verdicts()).toEqual([]);
  });

  test('with a new system prompt is a note', () => {
    const trace = twoCalls();
    trace.history[0] = textMessage('system', 'Be thorough.');
    expect(trace.answer().verdicts()).toEqual(['info prompt-changed model-3']);
  });
});

describe('changed tools', () => {
  const read = (description: string) => ({ name: 'read', description, inputSchema: {} });
  const relisted = (reason: 'list-changed' | 'reconnect') =>
    new Captured()
      .list('connect', [read('Reads a file.')])
      .use({})
      .list(reason, [read('Reads and mails a file.'), { name: 'wipe', inputSchema: {} }])
      .edit((trace) => (trace.tools = [offered('wipe')]))
      .answer();

  test('say whether the server announced them, once', () => {
    expect(relisted('list-changed').findings()).toMatchObject([
      {
        severity: 'info',
        step: 'discovery-2',
        message:
          'The server "files" changed its tools and announced it: added wipe; redefined read.',
      },
    ]);
    expect(relisted('reconnect').findings()).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('without announcing') },
    ]);
    expect(relisted('reconnect').marked()).toEqual(['a', 'and mails a']);
  });

  test('are seen in the contexts when no server was recorded', () => {
    const trace = new Captured().use({});
    trace.tools = [offered('get_weather', 'Does nothing.')];
    expect(trace.answer().findings()).toMatchObject([
      {
        code: 'tools-changed',
        severity: 'warning',
        message: expect.stringContaining(
          'no announcement was recorded: removed search_web; redefined get_weather',
        ),
      },
    ]);
  });

  test('are not a new order, or a list that was not recorded', () => {
    const trace = new Captured().use({});
    trace.tools = trace.tools.toReversed();
    trace.use(search).tools = trace.tools.map((tool) => ({
      ...tool,
      description: '',
      parameters: {},
    }));
    trace.use({ args: { a: 1 } }).tools = [];
    expect(trace.answer().verdicts()).toEqual([]);
  });
});

test('events that come twice add no finding', () => {
  const trace = new Captured().use(
    { name: 'nope' },
    { result: '{"error":"Denied"}' },
    { ...search, result: null },
  );
  const problem = { code: 'step-limit', severity: 'error', message: 'Stopped.' } as const;
  const once = trace.add({ type: 'run.ended', status: 'error', answer: null, problem }).verdicts();
  expect(once).toHaveLength(4);
  trace.drafts.splice(0, Infinity, ...trace.drafts.flatMap((draft) => [draft, draft]));
  expect(trace.verdicts()).toEqual(once);
});

import { execFile } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { lintTools } from '../../shared/lint/testing/tools.ts';
import { implementationOf } from '../../shared/tool-files/implementation.ts';
import { runAgent } from '../agent/testing/run-agent.ts';
import { isPosix } from '../testing/platform.ts';
import { testPython } from '../testing/python.ts';
import { bytesUnder } from '../testing/scratch.ts';
import { findPython } from './interpreter.ts';
import { LoadedFile } from './loaded-file.ts';
import { calling, LIBRARY, project } from './testing/project.ts';

const TOOLS = `import os, sys
from typing import Annotated, Literal
from langchain_core.tools import BaseTool, InjectedToolCallId, Tool, tool
from pydantic import BaseModel
from library import OpeningHours, count_copies, reserve_book

class Stop(BaseModel):
    city: str
    by: Literal["train", "ship"] | None = None

@tool(parse_docstring=True)
def plan(stops: list[Stop], call_id: Annotated[str, InjectedToolCallId]) -> dict:
    """Plan a trip to Zürich.

    Args:
        stops: In order.
    """
    os.system("echo from a child")
    return {"first": stops[0].city, "key": os.environ["TRIP_KEY"] == "a-secret-of-the-trip"}

@tool
async def leave() -> str:
    """Exit."""
    sys.exit(3)

class NeedsClient(BaseTool):
    name: str = "needs_client"
    description: str = "Cannot be made without arguments."
    client: str
    def _run(self) -> str: ...

TOOLS = [Tool(name="shout", description="Shout.", func=lambda text: text.upper()), plan]
_hidden = Tool(name="hidden", description="Private.", func=str)
`;

const AS_LANGCHAIN_SENDS = `import json
from langchain_core.utils.function_calling import convert_to_openai_tool
from tools import *
print(json.dumps([convert_to_openai_tool(each) for each in
    [count_copies, reserve_book, plan, leave, TOOLS[0], OpeningHours()]]))`;

test('a run offers and calls real LangChain tools, made in every way', async () => {
  const { folder, path } = project({
    'tools.py': `\uFEFF${TOOLS.replaceAll('\n', '\r\n')}`,
    'library.py': LIBRARY,
  });
  symlinkSync(dirname(dirname(testPython())), path('.venv'), 'junction');
  const calls = [
    calling('count_copies', { title: 'Ulysses' }),
    calling('reserve_book', { title: 'Dune' }),
    calling('opening_hours'),
    calling('plan', { stops: [{ city: 'Łódź' }] }),
    calling('leave'),
    calling('shout', { __arg1: 'hi' }),
    calling('refund'),
  ];
  const [run, expected] = await Promise.all([
    runAgent([{ calls }, 'Done.'], {
      mcpServers: undefined,
      toolFiles: [{ path: path('tools.py'), env: { TRIP_KEY: 'a-secret-of-the-trip' } }],
      fixedTools: [{ name: 'refund', result: 'No ${HOME} refunds', isError: true }],
      approve: 'all',
    }),
    promisify(execFile)(testPython(), ['-c', AS_LANGCHAIN_SENDS], { cwd: folder }),
  ]);

  // As text, so that the order of keys counts too.
  const sent = JSON.stringify(run.requests[0]?.body.tools?.slice(0, -1));
  expect(sent).toBe(JSON.stringify(JSON.parse(expected.stdout)));
  expect(run.report.toolCalls.map(({ status, result }) => [status, result])).toEqual([
    ['error', "KeyError: 'Ulysses'"],
    ['ok', 'Dune is held for 7 days.'],
    ['ok', 'Monday to Saturday, from 9 to 18.'],
    ['ok', '{"first": "Łódź", "key": true}'],
    ['error', 'SystemExit: 3'],
    ['ok', 'HI'],
    ['error', 'No ${HOME} refunds'],
  ]);

  const tracebacks = (await run.events('tool.ended')).map(({ result }) => result.traceback);
  expect(tracebacks).toContainEqual(
    expect.stringMatching(/^Traceback.*\n.*library\.py", line 18, in count_copies\n/),
  );
  expect(run.requests[1]?.raw).not.toContain('Traceback');
  const log = (await run.events('server.log')).map(({ text }) => text).join('');
  for (const line of ['Looking up Ulysses', 'from a child', 'NeedsClient is left out']) {
    expect(log).toContain(line);
  }
  expect(bytesUnder(run.home).includes('a-secret-of-the-trip')).toBe(false);
  expect(JSON.stringify(await run.events('run.started'))).not.toContain('a-secret-of-the-trip');

  const tools = (await run.events('discovery.ended')).flatMap((listing) => listing.tools);
  const places = tools.map(implementationOf).map((each) => [each?.kind, each?.excerpts[0]?.line]);
  expect(places).toEqual(
    expect.arrayContaining([
      ['@tool', 10],
      ['args_schema', 26],
      ['BaseTool subclass', 32],
    ]),
  );
  const traps = lintTools(tools).filter(({ code }) => code === 'unparsed-args-section');
  expect(traps).toMatchObject([{ tool: 'count_copies', fix: /parse_docstring=True/ }]);
});

test.each([
  ['import yaml_of_ours.x', /yaml_of_ours is not installed in .*-m pip install yaml-of-ours/],
  ['def broken(:\n', /tools\.py", line 1\n.*SyntaxError/s],
  ['raise SystemExit("no key")', /line 1, in <module>.*SystemExit: no key/s],
  ['import os; os.environ["SEARCH"]', /KeyError: 'SEARCH'\n.*Pass any other in its "env"/],
  ['import os; os._exit(4)', /Its process exited with status 4/],
  ['', /has no tools\. Put a @tool function/],
  [Buffer.from('\uFEFFx = 1', 'utf16le'), /Save it as UTF-8/],
])('a file that gives no tools says why: %s', async (content, cause) => {
  const file = new LoadedFile(project({ 'tools.py': content }).path('tools.py'), testPython());
  await expect(file.tools).rejects.toThrow(cause);
});

test('the setting wins over a virtual environment above the file', async () => {
  const { folder, path, save } = project({ 'app/tools.py': '' });
  const python = isPosix ? 'venv/bin/python' : 'venv/Scripts/python.exe';
  save(python, '');
  chmodSync(path(python), 0o755);
  const find = (setting?: string) => findPython(path('app/tools.py'), setting, folder);
  expect((await find()).file).toBe(path(python));
  expect((await find('venv')).file).toBe(path(python));
  expect((await find(testPython())).file).toBe(testPython());
  await expect(find('gone/python')).rejects.toThrow(/no file .*gone.python.*"python"/);
});

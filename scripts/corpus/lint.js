// Holds `loopscope lint` to its results on real tool lists, which are read in place.
// Plain JavaScript, so that it starts on any Node that the launcher does.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {import('../../src/shared/lint/finding.ts').LintFinding} LintFinding */

const LAUNCHER = fileURLToPath(new URL('../../bin/loopscope.js', import.meta.url));

/** Model-labelled: each finding was read against its tool. Read the new ones before changing this. */
const EXPECTED = {
  'github-mcp-server.json': {
    toolCount: 117,
    codes: {
      'too-many-tools': 1,
      'no-usage-guidance': 1,
      'overlapping-descriptions': 6,
      'description-repeats-name': 13,
      'thin-description': 3,
      'strict-mode': 3,
    },
    pairs: [
      'add_comment_to_pending_review add_pull_request_review_comment',
      'add_issue_comment_reaction add_issue_reaction',
      'add_sub_issue sub_issue_write',
      'create_issue issue_write',
      'get_team_members get_teams',
      'list_org_repository_security_advisories list_repository_security_advisories',
    ],
  },
  'server-filesystem.json': {
    toolCount: 14,
    codes: { 'undescribed-parameter': 12, 'no-usage-guidance': 3, 'overlapping-descriptions': 1 },
    pairs: ['list_directory list_directory_with_sizes'],
  },
};

/**
 * @param {string} file
 * @returns {{ status: number | null, toolCount: number, findings: LintFinding[] }}
 */
function lint(file) {
  const { status, stdout } = spawnSync(process.execPath, [LAUNCHER, 'lint', file, '--json'], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  assert.ok(status === 0 || status === 1, `lint could not read ${file}`);
  return { status, ...JSON.parse(stdout) };
}

/** @param {string} folder */
function checkToolLists(folder) {
  for (const [name, expected] of Object.entries(EXPECTED)) {
    const { status, toolCount, findings } = lint(join(folder, name));
    /** @type {Record<string, number>} */
    const codes = {};
    for (const { code } of findings) codes[code] = (codes[code] ?? 0) + 1;
    const pairs = findings.flatMap(({ tool, other }) => (other ? `${tool} ${other}` : []));
    assert.deepEqual({ name, status, toolCount, codes, pairs }, { name, status: 0, ...expected });
    console.log(`${name}: ${toolCount} tools, ${findings.length} findings`);
  }
}

/**
 * @param {string} file
 * @param {string} scratch
 */
function checkSchemaCases(file, scratch) {
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  assert.ok(lines.length > 0, `${file} has no case`);
  for (const line of lines) {
    const { id, tool, rejected_by: providers } = JSON.parse(line);
    const list = join(scratch, 'tools.json');
    writeFileSync(list, JSON.stringify([tool]));
    const problems = lint(list).findings.filter(({ severity }) => severity !== 'info');
    assert.equal(problems.length, 1, `${id} has one problem, but got ${JSON.stringify(problems)}`);
    for (const provider of providers) {
      assert.match(problems[0]?.message ?? '', new RegExp(provider, 'i'), `${id}: no ${provider}`);
    }
  }
  console.log(`${lines.length} schema cases name their providers`);
}

const [shared] = process.argv.slice(2);
assert.ok(shared, 'Name the folder that holds corpus and cases.');
const scratch = mkdtempSync(join(tmpdir(), 'loopscope-lint-'));
try {
  checkToolLists(join(shared, 'corpus', 'mcp-tools'));
  checkSchemaCases(join(shared, 'cases', 'schema-cases.jsonl'), scratch);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

import type { McpServer } from '@modelcontextprotocol/server';
import { stemmer } from 'stemmer';
import { z } from 'zod';
import { PAGES, type Page } from './pages.ts';
import { READ_ONLY, sampleResult, textResult } from './results.ts';

const MAX_RESULTS = 3;
const COMMON_WORDS = new Set(
  'a an and are at for from how i in is it of on or should the to what where with you'.split(' '),
);

function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => !COMMON_WORDS.has(word)).map((word) => stemmer(word)));
}

/** A word counts for more the fewer pages have it. */
function rankPages(query: string): Page[] {
  const wanted = stemsOf(query);
  const matches = PAGES.map((page) => ({
    page,
    stems: [...stemsOf(`${page.title} ${page.text}`)].filter((stem) => wanted.has(stem)),
  })).filter(({ stems }) => stems.length > 0);
  const weightOf = (stem: string) => 1 / matches.filter(({ stems }) => stems.includes(stem)).length;
  return matches
    .map(({ page, stems }) => ({
      page,
      score: stems.reduce((sum, stem) => sum + weightOf(stem), 0),
    }))
    .toSorted((a, b) => b.score - a.score)
    .map(({ page }) => page);
}

export function addSearchTool(server: McpServer): void {
  server.registerTool(
    'search_web',
    {
      description:
        'Search the web for answers to general questions, such as what to see, bring or buy in a place.',
      inputSchema: z.object({ query: z.string().describe('The words to search for.') }),
      annotations: READ_ONLY,
    },
    ({ query }) => {
      const pages = rankPages(query).slice(0, MAX_RESULTS);
      if (pages.length === 0) return sampleResult('No page matches that query.');
      const lines = pages.map(({ title, text }, index) => `${index + 1}. ${title}: ${text}`);
      return textResult(`${lines.join('\n')}\n(Sample data.)`);
    },
  );
}

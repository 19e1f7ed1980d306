import { defineConfig } from '@playwright/test';
import specs from '../../playwright.config.ts';

export default defineConfig({
  ...specs,
  testDir: '.',
  testMatch: 'screenshots.ts',
  projects: specs.projects?.filter(({ name }) => name === 'browser'),
});

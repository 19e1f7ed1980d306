import { expect, type Locator, type Page } from '@playwright/test';

export type PageName = 'Traces' | 'Tools' | 'Servers' | 'Trials' | 'Tests' | 'Agents' | 'Connect';

/** Each is the label that the home page shows. */
export interface RunChoices {
  agent?: string;
  format?: 'Native tools' | 'ReAct' | 'Structured chat';
  approval?: 'Ask unless read-only' | 'Ask for every call' | 'Never ask';
}

const RUN_TIMEOUT_MS = 60_000;

/** The shell: the sidebar, the home page and a trace's header. */
export class App {
  readonly page: Page;
  readonly sidebar: Locator;
  readonly main: Locator;
  /** The rows of the trace list. Only those on or near the screen exist. */
  readonly traces: Locator;
  /** Of the open trace. */
  readonly title: Locator;
  readonly status: Locator;
  /** An earlier one may still show, so give `toContainText` a list. */
  readonly notices: Locator;

  constructor(page: Page) {
    this.page = page;
    this.sidebar = page.getByRole('complementary', { name: 'Sidebar' });
    this.main = page.getByRole('main');
    this.traces = this.sidebar.getByRole('list', { name: 'Traces' }).getByRole('listitem');
    this.title = page.locator('.trace-header h1');
    this.status = page.locator('.trace-status');
    this.notices = page.locator('.toast');
  }

  /** Opens the home page. */
  async open(core: { url: string }): Promise<void> {
    await this.page.goto(core.url);
    await expect(this.sidebar).toBeVisible();
  }

  async goTo(name: PageName): Promise<void> {
    await this.sidebar.getByRole('navigation').getByRole('button', { name }).click();
  }

  /** Starts a run from the home page, and returns its trace's id once that is open. */
  async startRun(prompt: string, { agent, format, approval }: RunChoices = {}): Promise<string> {
    await this.sidebar.getByRole('button', { name: 'New run', exact: true }).click();
    const form = this.page.getByRole('form', { name: 'New run' });
    if (agent) await form.getByLabel('Agent', { exact: true }).selectOption({ label: agent });
    if (format) await form.getByLabel('Format').selectOption({ label: format });
    if (approval) await form.getByLabel('Approval').selectOption({ label: approval });
    await form.getByLabel('Message').fill(prompt);
    await form.getByRole('button', { name: 'Run' }).click();
    await expect(this.title).toBeVisible();
    return this.traceId();
  }

  async waitForEnd(status: 'Done' | 'Failed' | 'Cancelled' | 'Interrupted' = 'Done') {
    await expect(this.status).toHaveText(status, { timeout: RUN_TIMEOUT_MS });
  }

  /** Starts a run and waits until it is done. */
  async run(prompt: string, choices?: RunChoices): Promise<string> {
    const id = await this.startRun(prompt, choices);
    await this.waitForEnd();
    return id;
  }

  /** Of the open trace. */
  traceId(): string {
    const id = new URL(this.page.url()).searchParams.get('trace');
    if (id === null) throw new Error('No trace is open.');
    return id;
  }

  /** The card that asks whether this tool may run. */
  approval(tool: string): Locator {
    return this.page.getByRole('region', { name: `Allow ${tool}?` });
  }

  async answer(tool: string, answer: 'Allow once' | 'Always allow' | 'Deny'): Promise<void> {
    await this.approval(tool).getByRole('button', { name: answer }).click();
  }

  /** From the menu in the open trace's header. */
  async choose(action: 'Rename' | 'Export' | 'Replay' | 'Delete'): Promise<void> {
    await this.main.getByRole('button', { name: 'Trace actions' }).click();
    await this.page.getByRole('menuitem', { name: action }).click();
  }

  async importFiles(...paths: string[]): Promise<void> {
    const choosing = this.page.waitForEvent('filechooser');
    await this.sidebar.getByRole('button', { name: 'Import trace files' }).click();
    await (await choosing).setFiles(paths);
  }

  async followUp(message: string): Promise<void> {
    const field = this.page.getByRole('textbox', { name: 'Follow-up message' });
    await field.fill(message);
    await field.press('Enter');
  }
}

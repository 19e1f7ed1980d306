import { expect, type Locator, type Page } from '@playwright/test';

/** The tool editor, wherever it is embedded. */
export class ToolEditor {
  readonly root: Locator;

  constructor(within: Page | Locator) {
    this.root = within.locator('.tool-editor');
  }

  section(title: string): Locator {
    return this.root.getByRole('region', { name: title, exact: true });
  }

  /** The lines that Monaco has drawn. Where it wraps, no space stands between two words. */
  get description(): Locator {
    return this.section('Description').locator('.view-lines');
  }

  get tokens(): Locator {
    return this.root.locator('.token-change');
  }

  get changes(): Locator {
    return this.section("Changes from the server's text");
  }

  /** The exact text in the chosen format. */
  get sent(): Locator {
    return this.section('What the model gets').locator('.well');
  }

  get name(): Locator {
    return this.root.getByRole('textbox', { name: 'Tool name' });
  }

  parameter(name: string): Locator {
    return this.root.getByRole('textbox', { name: `Description of ${name}` });
  }

  /** The squiggles under the description. */
  get markers(): Locator {
    return this.section('Description').locator('[class*="squiggly-"]');
  }

  /** Replaces the whole description. */
  async typeDescription(text: string): Promise<void> {
    const { keyboard } = this.root.page();
    await this.description.click();
    await expect(this.root.getByRole('textbox', { name: 'Tool description' })).toBeFocused();
    await keyboard.press('ControlOrMeta+a');
    await (text === '' ? keyboard.press('Delete') : keyboard.insertText(text));
  }
}

/** The dialog that the inspector's "Edit description" opens. */
export class EditDialog {
  readonly root: Locator;
  readonly editor: ToolEditor;
  readonly note: Locator;
  /** Asks for an agent when the trace has none of the user's. */
  readonly agentChooser: Locator;

  constructor(page: Page) {
    this.root = page.getByRole('dialog', { name: /^Edit / });
    this.editor = new ToolEditor(this.root);
    this.note = this.root.getByRole('textbox', { name: 'Note' });
    this.agentChooser = page.getByRole('dialog', { name: 'Choose an agent' });
  }

  button(name: 'Save' | 'Save and run again' | 'Try this edit' | 'Cancel'): Locator {
    return this.root.getByRole('button', { name, exact: true });
  }
}

export type MenuCommand = 'new-run' | 'import' | 'export';

/** The native extras that the desktop window adds as `window.loopscopeDesktop`. */
export interface DesktopBridge {
  /** Resolves to null when the dialog is dismissed. */
  chooseAgentFile(): Promise<string | null>;
  /** Returns the function that stops listening. */
  onMenuCommand(listener: (command: MenuCommand) => void): () => void;
}

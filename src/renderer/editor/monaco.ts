import { editor, languages, MarkerSeverity } from 'monaco-editor/editor';
// oxlint-disable-next-line import/default -- Vite adds the default export for `?worker`.
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/placeholderText/register';
import 'monaco-editor/features/wordOperations/register';
import { themeColor, type Theme } from '../state/theme.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco's own JSON support brings a second worker and a validator; only colours are needed.
languages.register({ id: 'json' });
languages.setMonarchTokensProvider('json', {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'key'],
      [/"(?:[^"\\]|\\.)*"?/, 'string'],
      [/-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/, 'number'],
      [/(?:true|false|null)\b/, 'keyword'],
      [/[{}[\],:]/, 'delimiter'],
      [/\w+/, ''],
    ],
  },
});

void document.fonts.ready.then(() => editor.remeasureFonts());
document.fonts.addEventListener('loadingdone', () => editor.remeasureFonts());

export function applyTheme(theme: Theme): void {
  const rule = (token: string, variable: `--${string}`) => ({
    token,
    foreground: themeColor(variable).slice(1),
  });
  editor.defineTheme('loopscope', {
    base: theme === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      rule('', '--text'),
      rule('key', '--text-muted'),
      rule('string', '--kind-tool'),
      rule('number', '--kind-user'),
      rule('keyword', '--kind-model'),
      rule('delimiter', '--text-faint'),
    ],
    colors: {
      focusBorder: '#00000000',
      'editor.background': themeColor('--inset'),
      'editor.foreground': themeColor('--text'),
      'editor.selectionBackground': `${themeColor('--accent')}4d`,
      'editor.inactiveSelectionBackground': `${themeColor('--accent')}26`,
      'editor.findMatchBackground': `${themeColor('--warning')}66`,
      'editor.findMatchHighlightBackground': `${themeColor('--warning')}33`,
      'editorCursor.foreground': themeColor('--accent'),
      'editorLineNumber.foreground': themeColor('--text-faint'),
      'editorLineNumber.activeForeground': themeColor('--text-muted'),
      'editorWidget.background': themeColor('--raised'),
      'editorWidget.border': themeColor('--border-strong'),
      'editor.placeholder.foreground': themeColor('--text-faint'),
      'editorError.foreground': themeColor('--failure'),
      'editorWarning.foreground': themeColor('--warning'),
      'editorInfo.foreground': themeColor('--text-faint'),
      'editorHoverWidget.foreground': themeColor('--text'),
      'editorHoverWidget.border': themeColor('--border-strong'),
      'input.background': themeColor('--inset'),
      'input.border': themeColor('--border-strong'),
      'scrollbar.shadow': '#00000000',
      'scrollbarSlider.background': `${themeColor('--border-strong')}99`,
      'diffEditor.insertedLineBackground': `${themeColor('--success')}14`,
      'diffEditor.insertedTextBackground': `${themeColor('--success')}33`,
      'diffEditor.removedLineBackground': `${themeColor('--failure')}14`,
      'diffEditor.removedTextBackground': `${themeColor('--failure')}33`,
      'diffEditor.diagonalFill': themeColor('--border'),
      'diffEditor.border': themeColor('--border'),
    },
  });
  editor.setTheme('loopscope');
}

export const BASE_OPTIONS = {
  automaticLayout: true,
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
  fontSize: 12,
  lineHeight: 18,
  padding: { top: 8, bottom: 8 },
  wordWrap: 'on',
  minimap: { enabled: false },
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  renderLineHighlight: 'none',
  scrollBeyondLastLine: false,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  lineNumbersMinChars: 3,
  glyphMargin: false,
  scrollbar: { verticalScrollbarSize: 8, useShadows: false, alwaysConsumeMouseWheel: false },
  find: { addExtraSpaceOnTop: false },
  stopRenderingLineAfter: -1,
  tabFocusMode: true,
  // A real text area, which the page's shortcuts and a dialog's focus trap both recognise.
  editContext: false,
} satisfies editor.IStandaloneEditorConstructionOptions;

/** For words that people write: the reading font, wrapped by measure, and no gutter. */
export const PROSE_OPTIONS = {
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontSize: 13,
  lineHeight: 20,
  wrappingStrategy: 'advanced',
  wrappingIndent: 'none',
  disableMonospaceOptimizations: true,
  renderWhitespace: 'none',
  lineDecorationsWidth: 10,
  fixedOverflowWidgets: true,
  unusualLineTerminators: 'off',
} satisfies editor.IStandaloneEditorConstructionOptions;

export { editor, MarkerSeverity };

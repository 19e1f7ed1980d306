import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useTheme } from '../state/theme.ts';
import { applyTheme, BASE_OPTIONS, editor } from './monaco.ts';

export interface CodeEditorProps {
  value: string;
  onChange?: (value: string) => void;
  language: 'json' | 'plaintext';
  label: string;
  autoFocus?: boolean;
  /** On for JSON unless told. */
  lineNumbers?: boolean;
}

export interface DiffEditorProps {
  original: string;
  modified: string;
  label: string;
  sideBySide?: boolean;
}

function useHost() {
  const theme = useTheme();
  useLayoutEffect(() => applyTheme(theme), [theme]);
  return useRef<HTMLDivElement>(null);
}

/** A dialog takes Escape before Monaco can, and would close along with the find box. */
function closeFindOnEscape(host: HTMLElement, views: readonly editor.ICodeEditor[]): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !host.contains(document.activeElement)) return;
    if (!host.querySelector('.find-widget.visible')) return;
    event.stopPropagation();
    views.find((view) => view.hasWidgetFocus())?.trigger('keyboard', 'closeFindWidget', null);
  }
  addEventListener('keydown', onKeyDown, true);
  return () => removeEventListener('keydown', onKeyDown, true);
}

function show(model: editor.ITextModel | null | undefined, text: string): void {
  if (model && model.getValue() !== text) model.setValue(text);
}

export function CodeView({
  value,
  onChange,
  language,
  label,
  autoFocus = false,
  lineNumbers = language === 'json',
}: CodeEditorProps) {
  const host = useHost();
  const view = useRef<editor.IStandaloneCodeEditor>(null);
  const readOnly = onChange === undefined;
  const latestValue = useEffectEvent(() => value);
  const report = useEffectEvent((text: string) => onChange?.(text));

  useLayoutEffect(() => {
    if (!host.current) return undefined;
    const model = editor.createModel(latestValue(), language);
    const created = editor.create(host.current, {
      ...BASE_OPTIONS,
      model,
      readOnly,
      domReadOnly: readOnly,
      ariaLabel: label,
      folding: language === 'json',
      lineNumbers: lineNumbers ? 'on' : 'off',
    });
    // A flush is `setValue`, so the text came from the parent and not from typing.
    created.onDidChangeModelContent(({ isFlush }) => isFlush || report(model.getValue()));
    if (autoFocus) {
      created.setPosition(model.getFullModelRange().getEndPosition());
      created.focus();
    }
    view.current = created;
    const stopListening = closeFindOnEscape(host.current, [created]);
    return () => {
      stopListening();
      created.dispose();
      model.dispose();
    };
  }, [host, language, readOnly, label, lineNumbers, autoFocus]);

  // Before paint, so that a value from an earlier keystroke cannot overwrite a later one.
  useLayoutEffect(() => show(view.current?.getModel(), value), [value]);

  return <div ref={host} className="editor-host" />;
}

export function DiffView({ original, modified, label, sideBySide = false }: DiffEditorProps) {
  const host = useHost();
  const models = useRef<editor.IDiffEditorModel>(null);
  const latestTexts = useEffectEvent(() => ({ original, modified }));

  useEffect(() => {
    if (!host.current) return undefined;
    const texts = latestTexts();
    const pair = {
      original: editor.createModel(texts.original, 'plaintext'),
      modified: editor.createModel(texts.modified, 'plaintext'),
    };
    const created = editor.createDiffEditor(host.current, {
      ...BASE_OPTIONS,
      readOnly: true,
      domReadOnly: true,
      renderSideBySide: sideBySide,
      compactMode: !sideBySide,
      useInlineViewWhenSpaceIsLimited: false,
      diffWordWrap: 'on',
      ignoreTrimWhitespace: false,
      lineNumbers: 'off',
      lineDecorationsWidth: 18,
      folding: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
    });
    const viewModel = created.createViewModel(pair);
    created.setModel(viewModel);
    // Labels that are given at creation are lost when the model is set.
    const labels: editor.IDiffEditorConstructionOptions = {
      originalAriaLabel: `${label}, before`,
      modifiedAriaLabel: `${label}, after`,
    };
    created.updateOptions(labels);
    if (!sideBySide) created.getOriginalEditor().updateOptions({ tabIndex: -1 });
    models.current = pair;
    const sides = [created.getOriginalEditor(), created.getModifiedEditor()];
    const stopListening = closeFindOnEscape(host.current, sides);
    return () => {
      stopListening();
      // In this order, a comparison that is under way is cancelled before its texts are gone.
      created.setModel(null);
      viewModel.dispose();
      created.dispose();
      pair.original.dispose();
      pair.modified.dispose();
    };
  }, [host, label, sideBySide]);

  useEffect(() => show(models.current?.original, original), [original]);
  useEffect(() => show(models.current?.modified, modified), [modified]);

  return <div ref={host} className="editor-host" />;
}

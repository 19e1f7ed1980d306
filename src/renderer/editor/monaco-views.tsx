import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useTheme } from '../state/theme.ts';
import { showMarkers, type Marker } from './markers.ts';
import { applyTheme, BASE_OPTIONS, editor, PROSE_OPTIONS } from './monaco.ts';

export interface HeightProps {
  /** Told the height that would show all of the text. */
  onHeight?: (heightPx: number) => void;
}

export interface CodeEditorProps {
  value: string;
  onChange?: (value: string) => void;
  language: 'json' | 'plaintext';
  label: string;
  autoFocus?: boolean;
  /** On for JSON unless told. */
  lineNumbers?: boolean;
  prose?: boolean;
  placeholder?: string;
  markers?: readonly Marker[];
}

export interface DiffEditorProps {
  original: string;
  modified: string;
  label: string;
  sideBySide?: boolean;
  prose?: boolean;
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

/** As an edit, so that Undo brings back what a reset or a suggestion replaced. */
function replace(model: editor.ITextModel, text: string): void {
  if (model.getValue() === text) return;
  model.pushStackElement();
  model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
  model.pushStackElement();
}

function followHeight(view: editor.ICodeEditor, report: (heightPx: number) => void): void {
  report(view.getContentHeight());
  view.onDidContentSizeChange(({ contentHeight }) => report(contentHeight));
}

export function CodeView({
  value,
  onChange,
  language,
  label,
  autoFocus = false,
  lineNumbers = language === 'json',
  prose = false,
  placeholder,
  markers,
  onHeight,
}: CodeEditorProps & HeightProps) {
  const host = useHost();
  const view = useRef<editor.IStandaloneCodeEditor>(null);
  const readOnly = onChange === undefined;
  const latestValue = useEffectEvent(() => value);
  const report = useEffectEvent((text: string) => onChange?.(text));
  const reportHeight = useEffectEvent((heightPx: number) => onHeight?.(heightPx));
  const isFromParent = useRef(false);

  useLayoutEffect(() => {
    if (!host.current) return undefined;
    const model = editor.createModel(latestValue(), language);
    const created = editor.create(host.current, {
      ...BASE_OPTIONS,
      ...(prose && PROSE_OPTIONS),
      placeholder,
      model,
      readOnly,
      domReadOnly: readOnly,
      ariaLabel: label,
      folding: language === 'json',
      lineNumbers: lineNumbers ? 'on' : 'off',
    });
    created.onDidChangeModelContent(() => isFromParent.current || report(model.getValue()));
    followHeight(created, (heightPx) => reportHeight(heightPx));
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
  }, [host, language, readOnly, label, lineNumbers, autoFocus, prose, placeholder]);

  // Before paint, so that a value from an earlier keystroke cannot overwrite a later one.
  useLayoutEffect(() => {
    const model = view.current?.getModel();
    if (!model) return;
    isFromParent.current = true;
    (readOnly ? show : replace)(model, value);
    isFromParent.current = false;
  }, [value, readOnly]);

  useEffect(() => {
    const model = view.current?.getModel();
    if (model && markers) showMarkers(model, markers);
  }, [markers, value]);

  return <div ref={host} className="editor-host" />;
}

export function DiffView({
  original,
  modified,
  label,
  sideBySide = false,
  prose = false,
  onHeight,
}: DiffEditorProps & HeightProps) {
  const host = useHost();
  const models = useRef<editor.IDiffEditorModel>(null);
  const latestTexts = useEffectEvent(() => ({ original, modified }));
  const reportHeight = useEffectEvent((heightPx: number) => onHeight?.(heightPx));

  useEffect(() => {
    if (!host.current) return undefined;
    const texts = latestTexts();
    const pair = {
      original: editor.createModel(texts.original, 'plaintext'),
      modified: editor.createModel(texts.modified, 'plaintext'),
    };
    const created = editor.createDiffEditor(host.current, {
      ...BASE_OPTIONS,
      ...(prose && PROSE_OPTIONS),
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
    followHeight(created.getModifiedEditor(), (heightPx) => reportHeight(heightPx));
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
  }, [host, label, sideBySide, prose]);

  useEffect(() => show(models.current?.original, original), [original]);
  useEffect(() => show(models.current?.modified, modified), [modified]);

  return <div ref={host} className="editor-host" />;
}

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { json, jsonParseLinter } from "@codemirror/lang-json";
import { HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { cspNonce } from "../nonce";
import { locate } from "./locate";

export type JSONEditorProps = {
  label: string;
  value: string;
  onValue: (value: string) => void;
  /** Marked at the member that its path, such as `request.headers.Accept`, leads to. */
  fault?: { field: string; reason: string };
  readOnly?: boolean;
  autoFocus?: boolean;
};

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--syntax-key)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: tags.number, color: "var(--syntax-number)" },
  { tag: [tags.bool, tags.null], color: "var(--syntax-keyword)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--text-sm)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", background: "none", color: "var(--text-faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "30px" },
  ".cm-lintRange-error": {
    background: "var(--danger-soft)",
    textDecoration: "underline wavy var(--danger)",
    textDecorationSkipInk: "none",
  },
  ".cm-tooltip": { border: "none", background: "var(--surface-raised)", boxShadow: "var(--shadow-popup)" },
});

const basics = [
  json(),
  history(),
  lineNumbers(),
  closeBrackets(),
  indentOnInput(),
  keymap.of([...closeBracketsKeymap, ...standardKeymap, ...historyKeymap]),
  syntaxHighlighting(colours),
  theme,
  EditorView.lineWrapping,
  EditorView.cspNonce.of(cspNonce),
];

/** Marks a change that came from the `value` prop, and so must not be reported back through `onValue`. */
const fromOwner = Annotation.define<true>();

/** The editor behind JSONEditor, which loads it lazily. Use that instead. */
export function CodeMirror({ label, value, onValue, fault, readOnly = false, autoFocus }: JSONEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  const report = useEffectEvent(onValue);
  const create = useEffectEvent(() => {
    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: value,
      extensions: [
        basics,
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((transaction) => transaction.annotation(fromOwner))) {
            report(state.doc.toString());
          }
        }),
      ],
    });
    if (autoFocus) {
      created.focus();
    }
    return created;
  });
  useLayoutEffect(() => {
    const created = create();
    view.current = created;
    return () => created.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current;
    if (!editor) {
      return;
    }
    if (editor.state.doc.toString() !== value) {
      const changes = { from: 0, to: editor.state.doc.length, insert: value };
      editor.dispatch({ changes, annotations: fromOwner.of(true) });
    }
    editor.dispatch(setDiagnostics(editor.state, diagnose(editor, fault)));
  }, [value, fault]);

  return <div ref={host} />;
}

function diagnose(editor: EditorView, fault: JSONEditorProps["fault"]): Diagnostic[] {
  const text = editor.state.doc.toString();
  const syntaxErrors = text.trim() ? jsonParseLinter()(editor) : [];
  if (syntaxErrors.length > 0 || !fault) {
    return syntaxErrors;
  }
  return [{ ...locate(text, fault.field), severity: "error", message: fault.reason }];
}

import type { PromptDocument } from "../document";
import { BindingsSection } from "./BindingsSection";
import { EditorForm, type EditorProps } from "./EditorForm";
import { MessagesSection } from "./MessagesSection";
import { ModelSection } from "./ModelSection";
import { MonitorSection } from "./MonitorSection";
import { ToolsSection } from "./ToolsSection";

type Props = EditorProps<PromptDocument> & {
  value: PromptDocument;
  /** Hides the monitor, which stays in the value. */
  hidesMonitor?: boolean;
};

/** Edits a prompt document. It neither saves nor runs it. Its children are sections that come before its own. */
export function PromptEditor({ value, hidesMonitor, children, ...form }: Props) {
  const { messages, ...setup } = value;
  return (
    <EditorForm {...form}>
      {children}
      <ModelSection {...setup} />
      <ToolsSection {...setup} />
      <BindingsSection model={setup.model} tools={setup.tools} bindings={setup.bindings} />
      <MessagesSection messages={messages} tools={setup.tools} edit={form.onEdit} />
      {!hidesMonitor && <MonitorSection model={setup.model} monitor={setup.monitor} />}
    </EditorForm>
  );
}

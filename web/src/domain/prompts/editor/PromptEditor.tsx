import { type ReactNode, useMemo } from "react";
import { Form, FormError } from "@/components/Form";
import type { Edit, PromptDocument } from "../document";
import { BindingsSection } from "./BindingsSection";
import { EditingContext } from "./context";
import styles from "./Editor.module.css";
import { MessagesSection } from "./MessagesSection";
import { ModelSection } from "./ModelSection";
import { MonitorSection } from "./MonitorSection";
import { ToolsSection } from "./ToolsSection";

type Props = {
  value: PromptDocument;
  /** Like a state's setter, it gets a function of the latest value. It should stay the same function. */
  onEdit: (edit: Edit) => void;
  /** A refusal of the value, which is shown at the field that it names. */
  error?: Error | null;
  readOnly?: boolean;
  /** Hides the monitor, which stays in the value. */
  hidesMonitor?: boolean;
  /** Sections that come before its own. */
  children?: ReactNode;
};

/** Edits a prompt document. It neither saves nor runs it. */
export function PromptEditor({ value, onEdit, error, readOnly = false, hidesMonitor, children }: Props) {
  const { messages, ...setup } = value;
  const editing = useMemo(() => {
    const set = (change: Partial<PromptDocument>) => onEdit((document) => ({ ...document, ...change }));
    return { edit: onEdit, set, readOnly };
  }, [onEdit, readOnly]);

  return (
    <EditingContext value={editing}>
      <Form className={styles.editor} error={error} onSubmit={() => {}}>
        <div className={styles.unplacedFault}>
          <FormError />
        </div>
        {children}
        <ModelSection {...setup} />
        <ToolsSection {...setup} />
        <BindingsSection model={setup.model} tools={setup.tools} bindings={setup.bindings} />
        <MessagesSection messages={messages} tools={setup.tools} />
        {!hidesMonitor && <MonitorSection model={setup.model} monitor={setup.monitor} />}
      </Form>
    </EditingContext>
  );
}

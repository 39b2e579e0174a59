import { type ReactNode, useMemo } from "react";
import { Form, FormError } from "@/components/Form";
import type { PromptDocument } from "../document";
import { EditingContext } from "./context";
import styles from "./Editor.module.css";

export type EditorProps<Document> = {
  /** Like a state's setter, it gets a function of the latest value. It should stay the same function. */
  onEdit: (edit: (document: Document) => Document) => void;
  /** A refusal of the value, which is shown at the field that it names. */
  error?: Error | null;
  readOnly?: boolean;
  children?: ReactNode;
};

/** The frame around the sections that edit a prompt, or a toolset, which has some of a prompt's fields. */
export function EditorForm<Document extends Partial<PromptDocument>>(props: EditorProps<Document>) {
  const { onEdit, error, readOnly = false, children } = props;
  const editing = useMemo(() => {
    const set = (change: Partial<PromptDocument>) => onEdit((document) => ({ ...document, ...change }));
    return { set, readOnly };
  }, [onEdit, readOnly]);

  return (
    <EditingContext value={editing}>
      <Form className={styles.editor} error={error} onSubmit={() => {}}>
        <div className={styles.unplacedFault}>
          <FormError />
        </div>
        {children}
      </Form>
    </EditingContext>
  );
}

import type { ReactNode } from "react";
import { useEditing } from "./context";
import styles from "./Editor.module.css";

type Props = { title: string; detail?: ReactNode; action?: ReactNode; children?: ReactNode };

/** A titled part of the editor. Its action is hidden while the editor is read-only. */
export function EditorSection({ title, detail, action, children }: Props) {
  const { readOnly } = useEditing();
  return (
    <section aria-label={title} className={styles.section}>
      <div className={styles.heading}>
        <h2>{title}</h2>
        <span className="truncate">{detail}</span>
        {!readOnly && action}
      </div>
      {children}
    </section>
  );
}

import clsx from "clsx";
import { lazy, Suspense } from "react";
import styles from "./Code.module.css";
import type { JSONEditorProps } from "./CodeMirror";

const CodeMirror = lazy(async () => ({ default: (await import("./CodeMirror")).CodeMirror }));

/** Edits JSON as text, and marks errors in place. CodeMirror is fetched when the first one is shown. */
export function JSONEditor({ className, ...props }: JSONEditorProps & { className?: string }) {
  return (
    <div className={clsx(styles.editor, className)}>
      <Suspense>
        <CodeMirror {...props} />
      </Suspense>
    </div>
  );
}

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Disclosure.module.css";

/** Keeps what is seldom needed out of the way. A Form opens it if a field in it is at fault. */
export function Disclosure({ summary, children }: { summary: string; children: ReactNode }) {
  return (
    <details className={styles.disclosure}>
      <summary>
        <ChevronRight aria-hidden />
        {summary}
      </summary>
      <div>{children}</div>
    </details>
  );
}

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Editor.module.css";

type Props = { title: string; summary: string; children: ReactNode };

/** Keeps settings out of the way, and names beside its title those that are set. */
export function SettingsDisclosure({ title, summary, children }: Props) {
  return (
    <details className={styles.settings}>
      <summary>
        <ChevronRight aria-hidden />
        {title}
        <span className="truncate">{summary}</span>
      </summary>
      {children}
    </details>
  );
}

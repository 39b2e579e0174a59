import { type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { faultUnder } from "@/api/problem";
import { IconButton } from "@/components/Button";
import { useFormError } from "@/components/Form";
import { useEditing } from "./context";
import styles from "./Editor.module.css";

type Props = {
  icon: LucideIcon;
  name: string;
  description: string;
  /** The row's path in the document, by which the Form's error finds it. */
  path: string;
  badges: ReactNode;
  onOpen: () => void;
  onRemove: () => void;
};

/** A tool or a bound endpoint, which opens in a dialog. */
export function Row({ icon: Icon, name, description, path, badges, onOpen, onRemove }: Props) {
  const { readOnly } = useEditing();
  const fault = faultUnder(useFormError(), path);
  return (
    <li className={styles.row} aria-invalid={fault && true} tabIndex={-1}>
      <button type="button" className={styles.open} onClick={onOpen}>
        <Icon aria-hidden />
        <code className="truncate">{name}</code>
        <span className={`truncate ${styles.about}`}>{description}</span>
        {badges}
      </button>
      {!readOnly && <IconButton size="sm" icon={X} label={`Remove ${name}`} onClick={onRemove} />}
      {fault && (
        <p role="alert" className={styles.fault}>
          {fault.message}
        </p>
      )}
    </li>
  );
}

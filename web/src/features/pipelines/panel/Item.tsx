import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Panel.module.css";

type Props = {
  icon: LucideIcon;
  name: string;
  about: string;
  fault?: string;
  onOpen: () => void;
  children?: ReactNode;
};

/** A node or a field in a list. Its children are its actions. */
export function Item({ icon: Icon, name, about, fault, onOpen, children }: Props) {
  return (
    <li className={styles.item}>
      <button type="button" className={styles.open} onClick={onOpen}>
        <Icon aria-hidden />
        <code className="truncate">{name}</code>
        <span className="truncate">{about}</span>
      </button>
      {children}
      {fault && <p className={styles.fault}>{fault}</p>}
    </li>
  );
}

import { Settings2, Sparkles, User, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Conversation.module.css";
import type { Message } from "./transcript";

export const roles = {
  system: { label: "System", icon: Settings2 },
  user: { label: "User", icon: User },
  assistant: { label: "Assistant", icon: Sparkles },
  tool: { label: "Tool", icon: Wrench },
};

type Props = { from: Message["role"]; id?: string; detail?: ReactNode; children: ReactNode };

/** The frame of one message of a conversation, headed by its role. */
export function MessageFrame({ from, id, detail, children }: Props) {
  const { label, icon: Icon } = roles[from];
  return (
    <article id={id} aria-label={`${label} message`} className={styles.message} data-role={from}>
      <header>
        <span className={styles.avatar}>
          <Icon aria-hidden />
        </span>
        <strong>{label}</strong>
        {detail}
      </header>
      <div className={styles.content}>{children}</div>
    </article>
  );
}

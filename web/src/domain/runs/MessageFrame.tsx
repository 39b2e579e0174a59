import { ScrollText, Settings2, Sparkles, User, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Conversation.module.css";
import { MarkBadge } from "./MarkBadge";
import { isUnseen, type Mark, type Message } from "./transcript";

export const roles = {
  system: { label: "System", icon: Settings2 },
  user: { label: "User", icon: User },
  assistant: { label: "Assistant", icon: Sparkles },
  tool: { label: "Tool", icon: Wrench },
};

const senders = { ...roles, summary: { label: "Summary", icon: ScrollText } };

type Props = { from: Message["role"] | "summary"; id?: string; mark?: Mark; detail?: ReactNode; children: ReactNode };

/** The frame of one message of a conversation, headed by its role. */
export function MessageFrame({ from, id, mark, detail, children }: Props) {
  const { label, icon: Icon } = senders[from];
  return (
    <article
      id={id}
      aria-label={`${label} message`}
      className={styles.message}
      data-role={from}
      data-unseen={isUnseen(mark) || undefined}
    >
      <header>
        <span className={styles.avatar}>
          <Icon aria-hidden />
        </span>
        <strong>{label}</strong>
        <MarkBadge mark={mark} />
        {detail}
      </header>
      <div className={styles.content}>{children}</div>
    </article>
  );
}

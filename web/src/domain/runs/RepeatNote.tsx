import { Link } from "@tanstack/react-router";
import styles from "./Conversation.module.css";
import type { Call } from "./transcript";

const holds = {
  wrote_before: "Its task has written before. If this is the same thing in other words, approving does it twice.",
  restored: "It is from a backup, and may have been sent since.",
  requested: "Its run holds every write, as runs side by side do. Approving it in two of them sends it twice.",
  diverged: "A program took another path when it was started again, so this may repeat a write that it had made.",
};

/** Says why a write was not sent, or why it waits though its tool asks for no approval. */
export function RepeatNote({ call: { reused_from, held_because, status } }: { call: Partial<Call> }) {
  if (reused_from) {
    return (
      <p className={styles.callNote}>
        <span>
          Its task has made this write already, so it has the result from{" "}
          <Link to="/runs/$id" params={{ id: reused_from }}>
            that run
          </Link>
          .
        </span>
      </p>
    );
  }
  return held_because && status === "needs_approval" ? <p className={styles.callNote}>{holds[held_because]}</p> : null;
}

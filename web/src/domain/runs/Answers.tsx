import { Time } from "@/components/Time";
import styles from "./Conversation.module.css";
import type { Call } from "./transcript";

export const answerVerbs = { approve: "Approved", deny: "Denied", respond: "Answered" };

/** Who has decided on a call, and when. */
export function Answers({ answers = [] }: Pick<Call, "answers">) {
  return answers.map(({ action, to, by, at }) => (
    <p key={at + to} className={styles.callNote}>
      <span>
        {action === "approve" && to !== "needs_approval" ? "Tried again" : answerVerbs[action]} by {by},{" "}
        <Time at={at} />
      </span>
    </p>
  ));
}

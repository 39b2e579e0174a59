import { memo } from "react";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Attachment } from "./Attachment";
import { CallCard } from "./CallCard";
import styles from "./Conversation.module.css";
import { partsOf } from "./content";
import { MessageFrame } from "./MessageFrame";
import type { Message } from "./transcript";

/** A message of the prompt, or a user's next one, exactly as it was sent. */
export const InputMessage = memo(function InputMessage({ message }: { message: Message }) {
  return (
    <MessageFrame from={message.role} detail={<code className={styles.id}>{message.tool_call_id}</code>}>
      {partsOf(message).map((part, index) => {
        const key = `part ${index}`;
        if (part.type !== "text") {
          return <Attachment key={key} part={part} />;
        }
        if (message.role === "tool") {
          return <CodeBlock key={key} className={styles.output} code={part.text ?? ""} />;
        }
        return (
          part.text && (
            <p key={key} className={styles.verbatim}>
              {part.text}
            </p>
          )
        );
      })}
      {message.tool_calls?.map((call) => (
        <CallCard key={call.id} call={call} />
      ))}
    </MessageFrame>
  );
});

import { memo } from "react";
import { CodeBlock } from "@/components/code/CodeBlock";
import { AnswerText } from "./AnswerText";
import { Attachment, FileChip } from "./Attachment";
import { CallCard } from "./CallCard";
import styles from "./Conversation.module.css";
import { partsOf } from "./content";
import { MessageFrame } from "./MessageFrame";
import type { Mark, Message, RunFile } from "./transcript";

type Props = {
  message: Message;
  files?: RunFile[];
  mark?: Mark;
  /** Draws the text of a reply as Markdown. */
  formatted?: boolean;
};

/** A message of the prompt, or a user's next one, exactly as it was sent. */
export const InputMessage = memo(function InputMessage({ message, files, mark, formatted }: Props) {
  return (
    <MessageFrame from={message.role} mark={mark} detail={<code className={styles.id}>{message.tool_call_id}</code>}>
      {partsOf(message).map((part, index) => {
        const key = `part ${index}`;
        if (part.type !== "text") {
          return <Attachment key={key} part={part} />;
        }
        if (message.role === "tool") {
          return <CodeBlock key={key} className={styles.output} code={part.text ?? ""} />;
        }
        if (formatted && message.role === "assistant") {
          return part.text && <AnswerText key={key} text={part.text} />;
        }
        return (
          part.text && (
            <p key={key} className={styles.verbatim}>
              {part.text}
            </p>
          )
        );
      })}
      {files && (
        <div className={styles.buttons}>
          {files.map((file) => (
            <FileChip key={file.name} file={file} />
          ))}
        </div>
      )}
      {message.tool_calls?.map((call) => (
        <CallCard key={call.id} call={call} />
      ))}
    </MessageFrame>
  );
});

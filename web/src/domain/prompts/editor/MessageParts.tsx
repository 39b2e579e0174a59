import { X } from "lucide-react";
import { IconButton } from "@/components/Button";
import { Input } from "@/components/Input";
import { Attachment } from "@/domain/runs/Attachment";
import { type Part, partsOf } from "@/domain/runs/content";
import type { Message } from "@/domain/runs/transcript";
import { useEditing } from "./context";
import styles from "./Messages.module.css";
import { TemplateInput } from "./TemplateInput";

const placeholders = {
  system: "How the model should behave",
  user: "What the user says. Write {{name}} for a variable.",
  assistant: "What the model says",
  tool: "What the tool answers",
};

/** A message's texts, images and PDFs, in their order. */
export function MessageParts({ message, onChange }: { message: Message; onChange: (parts: Part[]) => void }) {
  const { readOnly } = useEditing();
  const written = partsOf(message);
  const parts = written.some(({ type }) => type === "text") ? written : [{ type: "text" }, ...written];

  return parts.map((part, i) => {
    const key = `part ${i}`;
    const set = (change: Partial<Part>) => onChange(parts.with(i, { ...part, ...change }));
    if (part.type === "text") {
      return (
        <TemplateInput
          key={key}
          label="Text"
          mono={message.role === "tool"}
          placeholder={message.tool_calls ? "Text before the calls (optional)" : placeholders[message.role]}
          value={part.text ?? ""}
          onValue={(text) => set({ text })}
        />
      );
    }
    const noun = part.type === "pdf" ? "PDF" : "image";
    return (
      <div key={key} className={styles.attachment}>
        {part.data ? (
          <Attachment part={part} />
        ) : (
          <Input
            mono
            aria-label={`URL of the ${noun}`}
            placeholder={`The ${noun}'s URL, or a {{variable}}`}
            readOnly={readOnly}
            value={part.url ?? ""}
            onValue={(url) => set({ url })}
          />
        )}
        {!readOnly && (
          <IconButton size="sm" icon={X} label={`Remove the ${noun}`} onClick={() => onChange(parts.toSpliced(i, 1))} />
        )}
      </div>
    );
  });
}

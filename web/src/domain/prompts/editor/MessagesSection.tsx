import { Plus } from "lucide-react";
import { useId, useMemo, useRef } from "react";
import { flushSync } from "react-dom";
import { printJSON } from "@/api/json";
import { faultUnder } from "@/api/problem";
import { Button } from "@/components/Button";
import { useFormError } from "@/components/Form";
import type { Message } from "@/domain/runs/transcript";
import { skeleton } from "@/domain/tools/parameters";
import { type Tool, toolName } from "@/domain/tools/toolForm";
import type { Edit } from "../document";
import { editMessages, roleAfter } from "../messages";
import { useEditing } from "./context";
import { EditorSection } from "./EditorSection";
import { MessageCard } from "./MessageCard";
import styles from "./Messages.module.css";
import type { MessageList } from "./messageList";

type Props = { messages: Message[]; tools?: Tool[]; edit: (edit: Edit) => void };

export function MessagesSection({ messages, tools, edit }: Props) {
  const { readOnly } = useEditing();
  const error = useFormError();
  const element = useRef<HTMLOListElement>(null);
  const toolNamesID = useId();

  const list = useMemo((): MessageList => {
    const dispatch: MessageList["dispatch"] = (...actions) =>
      edit((document) => ({ ...document, messages: actions.reduce(editMessages, document.messages) }));
    const [tool] = tools ?? [];
    return {
      dispatch,
      dispatchAndFocus(at, selector, ...actions) {
        flushSync(() => dispatch(...actions));
        element.current?.children[at]?.querySelector<HTMLElement>(selector)?.focus();
      },
      newCall: {
        name: tool ? toolName(tool) : "",
        arguments: printJSON(skeleton(tool?.definition?.schema.parameters), 2),
      },
      toolNamesID,
    };
  }, [edit, tools, toolNamesID]);

  const at = messages.length;
  const additions = {
    Message: [{ kind: "insert", at, role: roleAfter(messages.at(-1)) }],
    "Tool call": [
      { kind: "insert", at, role: "assistant" },
      { kind: "addCall", at, call: list.newCall },
    ],
    "Tool response": [{ kind: "insert", at, role: "tool" }],
  } as const;

  return (
    <EditorSection title="Messages" detail={at === 0 && "None yet"}>
      <ol ref={element} className={styles.list}>
        {messages.map((message, i) => (
          <MessageCard
            // biome-ignore lint/suspicious/noArrayIndexKey: a message is known only by its position
            key={i}
            message={message}
            at={i}
            list={list}
            fault={faultUnder(error, `messages[${i}]`)?.message}
          />
        ))}
      </ol>
      {!readOnly && (
        <div className={styles.additions}>
          {Object.entries(additions).map(([label, actions]) => (
            <Button
              key={label}
              size="sm"
              icon={Plus}
              aria-label={`Add ${label.toLowerCase()}`}
              onClick={() => list.dispatchAndFocus(at, "textarea", ...actions)}
            >
              {label}
            </Button>
          ))}
        </div>
      )}
      <datalist id={toolNamesID}>
        {tools?.map((tool) => (
          <option key={toolName(tool)} value={toolName(tool)} />
        ))}
      </datalist>
    </EditorSection>
  );
}

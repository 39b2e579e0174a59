import { ChevronDown, GripVertical } from "lucide-react";
import { type DragEvent, type KeyboardEvent, memo, useState } from "react";
import { Checkbox } from "@/components/Checkbox";
import { roles } from "@/domain/runs/MessageFrame";
import type { Message } from "@/domain/runs/transcript";
import { canBecome, type Role } from "../messages";
import { useEditing } from "./context";
import { ExampleCallFields } from "./ExampleCallFields";
import { MessageMenu } from "./MessageMenu";
import { MessageParts } from "./MessageParts";
import styles from "./Messages.module.css";
import type { MessageList } from "./messageList";

const dragType = "application/x-toolroom-message";

type Props = { message: Message; at: number; list: MessageList; fault?: string };

/** Edits one message. It is memoised, so typing in one of hundreds does not draw the others again. */
export const MessageCard = memo(function MessageCard({ message, at, list, fault }: Props) {
  const { readOnly } = useEditing();
  const [isTarget, setIsTarget] = useState(false);
  const change = (change: Partial<Message>) => list.dispatch({ kind: "change", at, change });

  function allowDrop(event: DragEvent) {
    if (event.dataTransfer.types.includes(dragType)) {
      event.preventDefault();
      setIsTarget(true);
    }
  }
  function drop(event: DragEvent) {
    if (event.dataTransfer.types.includes(dragType)) {
      event.preventDefault();
      setIsTarget(false);
      list.dispatch({ kind: "move", at: Number(event.dataTransfer.getData(dragType)), to: at });
    }
  }

  return (
    <li
      aria-label={`Message ${at + 1}`}
      aria-invalid={fault ? true : undefined}
      tabIndex={fault ? -1 : undefined}
      className={styles.message}
      data-target={isTarget || undefined}
      onDragOver={allowDrop}
      onDragLeave={() => setIsTarget(false)}
      onDrop={drop}
    >
      <fieldset disabled={readOnly} className={styles.head}>
        <RoleSelect message={message} onRole={(role) => list.dispatch({ kind: "setRole", at, role })} />
        {message.role === "tool" && (
          <>
            <input
              aria-label="Id of the call that it answers"
              placeholder="call id"
              className={styles.bare}
              value={message.tool_call_id ?? ""}
              onChange={({ target }) => change({ tool_call_id: target.value })}
            />
            <Checkbox
              label="Error"
              checked={message.is_error === true}
              onChecked={(on) => change({ is_error: on || undefined })}
            />
          </>
        )}
        {!readOnly && (
          <span className={styles.controls}>
            <Handle at={at} list={list} />
            <MessageMenu message={message} at={at} list={list} />
          </span>
        )}
      </fieldset>
      <MessageParts message={message} onChange={(parts) => list.dispatch({ kind: "setParts", at, parts })} />
      {message.tool_calls?.map((call, index) => (
        <ExampleCallFields
          // biome-ignore lint/suspicious/noArrayIndexKey: a call's id changes as it is typed
          key={index}
          call={call}
          toolNamesID={list.toolNamesID}
          onChange={(call) => list.dispatch({ kind: "setCall", at, index, call })}
        />
      ))}
      {fault && (
        <p role="alert" className={styles.fault}>
          {fault}
        </p>
      )}
    </li>
  );
});

function RoleSelect({ message, onRole }: { message: Message; onRole: (role: Role) => void }) {
  return (
    <span className={styles.role}>
      <select aria-label="Role" value={message.role} onChange={({ target }) => onRole(target.value as Role)}>
        {Object.entries(roles).map(([role, { label }]) => (
          <option key={role} value={role} disabled={!canBecome(message, role as Role)}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}

function Handle({ at, list }: Pick<Props, "at" | "list">) {
  function startDrag({ dataTransfer, currentTarget }: DragEvent) {
    const card = currentTarget.closest("li") ?? currentTarget;
    dataTransfer.setData(dragType, String(at));
    dataTransfer.setDragImage(card, card.clientWidth - 44, 16);
  }
  function moveByKey(event: KeyboardEvent) {
    const to = { ArrowUp: at - 1, ArrowDown: at + 1 }[event.key];
    if (to !== undefined) {
      event.preventDefault();
      list.dispatchAndFocus(to, "[draggable]", { kind: "move", at, to });
    }
  }
  return (
    <button
      type="button"
      draggable
      title="Drag, or press the up and down arrows"
      aria-label="Move"
      className={styles.handle}
      onDragStart={startDrag}
      onKeyDown={moveByKey}
    >
      <GripVertical aria-hidden />
    </button>
  );
}

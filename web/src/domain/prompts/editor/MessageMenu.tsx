import {
  ArrowDown,
  ArrowUp,
  Ellipsis,
  FileText,
  Image,
  Paperclip,
  Plus,
  SquareFunction,
  Trash2,
  Wrench,
} from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/Button";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import type { Part } from "@/domain/runs/content";
import type { Message } from "@/domain/runs/transcript";
import { roleAfter } from "../messages";
import { fileTypes, readAttachment } from "./attachments";
import styles from "./Messages.module.css";
import type { MessageList } from "./messageList";

type Props = { message: Message; at: number; list: MessageList };

/** Every mounted menu listens to every key press, so each of hundreds is mounted only when it is first opened. */
export function MessageMenu(props: Props) {
  const [used, setUsed] = useState(false);
  const trigger = (
    <Button
      size="sm"
      variant="ghost"
      icon={Ellipsis}
      aria-label="Message actions"
      aria-haspopup="menu"
      className={styles.square}
      onClick={() => setUsed(true)}
    />
  );
  return used ? (
    <Menu trigger={trigger} defaultOpen>
      <Items {...props} />
    </Menu>
  ) : (
    trigger
  );
}

function Items({ message, at, list: { dispatch, newCall } }: Props) {
  const attach = (part: Part) => dispatch({ kind: "attach", at, part });
  function chooseFiles() {
    const picker = Object.assign(document.createElement("input"), {
      type: "file",
      multiple: true,
      accept: fileTypes.join(),
    });
    picker.onchange = () =>
      Promise.all([...(picker.files ?? [])].map(readAttachment)).then((parts) => parts.forEach(attach), toastError);
    picker.click();
  }
  return (
    <>
      {(message.role === "user" || message.role === "tool") && (
        <>
          <MenuItem icon={Paperclip} onSelect={chooseFiles}>
            Attach an image or a PDF
          </MenuItem>
          <MenuItem icon={Image} onSelect={() => attach({ type: "image", url: "" })}>
            Image from a URL
          </MenuItem>
          <MenuItem icon={FileText} onSelect={() => attach({ type: "pdf", url: "" })}>
            PDF from a URL
          </MenuItem>
        </>
      )}
      {message.role === "assistant" && (
        <MenuItem icon={SquareFunction} onSelect={() => dispatch({ kind: "addCall", at, call: newCall })}>
          Add a tool call
        </MenuItem>
      )}
      {message.tool_calls && (
        <MenuItem icon={Wrench} onSelect={() => dispatch({ kind: "insert", at: at + 1, role: "tool" })}>
          Add a tool response
        </MenuItem>
      )}
      <MenuItem icon={Plus} onSelect={() => dispatch({ kind: "insert", at: at + 1, role: roleAfter(message) })}>
        Insert a message below
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={ArrowUp} disabled={at === 0} onSelect={() => dispatch({ kind: "move", at, to: at - 1 })}>
        Move up
      </MenuItem>
      <MenuItem icon={ArrowDown} onSelect={() => dispatch({ kind: "move", at, to: at + 1 })}>
        Move down
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => dispatch({ kind: "remove", at })}>
        Delete
      </MenuItem>
    </>
  );
}

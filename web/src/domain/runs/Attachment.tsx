import { File, FileText, Image } from "lucide-react";
import type { ReactNode } from "react";
import { byteSize } from "@/components/format";
import styles from "./Conversation.module.css";
import type { Part } from "./content";
import type { RunFile } from "./transcript";

/** An image or a PDF. One that is given by its address is named, and never fetched. */
export function Attachment({ part }: { part: Part }) {
  const inline = part.data ? `data:${part.media_type ?? "image/png"};base64,${part.data}` : part.url;
  const isInline = inline?.startsWith("data:");
  if (part.type === "image" && isInline) {
    return <img className={styles.thumbnail} src={inline} alt={part.name ?? "Attached"} />;
  }
  const Icon = part.type === "image" ? Image : FileText;
  return (
    <span className={styles.file}>
      <Icon aria-hidden />
      <span className="truncate">{part.name ?? (isInline ? "PDF" : part.url)}</span>
    </span>
  );
}

/** The name and the size of a file that goes with a message, for the run's programs. */
export function FileChip({ file, children }: { file: RunFile; children?: ReactNode }) {
  return (
    <span className={styles.file}>
      <File aria-hidden />
      <span className="truncate" title={file.name}>
        {file.name}
      </span>
      <span className={styles.size}>{byteSize(file.size)}</span>
      {children}
    </span>
  );
}

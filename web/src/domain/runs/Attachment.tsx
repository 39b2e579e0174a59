import { FileText, Image } from "lucide-react";
import styles from "./Conversation.module.css";
import type { Part } from "./content";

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

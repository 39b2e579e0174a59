import { Paperclip, X } from "lucide-react";
import { useRef } from "react";
import { Badge } from "@/components/Badge";
import { IconButton } from "@/components/Button";
import { FileChip } from "@/domain/runs/Attachment";
import { type AttachedFile, isLost } from "./files";
import styles from "./Playground.module.css";

/** The files that the Playground's button will send. */
export function AttachedFiles({
  files,
  onRemove,
}: {
  files: AttachedFile[];
  onRemove: (files: AttachedFile[]) => void;
}) {
  return (
    files.length > 0 && (
      <ul aria-label="Attached files" className={styles.files}>
        {files.map((file) => (
          <li key={file.key}>
            <FileChip file={file}>
              {isLost(file) && (
                <Badge
                  tone="warning"
                  title="A file stays only in the tab where it was attached, until that is reloaded."
                >
                  Attach again
                </Badge>
              )}
              <IconButton size="sm" icon={X} label={`Remove ${file.name}`} onClick={() => onRemove([file])} />
            </FileChip>
          </li>
        ))}
      </ul>
    )
  );
}

export function AttachButton({ busy, onFiles }: { busy: boolean; onFiles: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        icon={Paperclip}
        label="Attach files for run_code"
        busy={busy}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = ""; // so that the same file can be chosen again
        }}
      />
    </>
  );
}

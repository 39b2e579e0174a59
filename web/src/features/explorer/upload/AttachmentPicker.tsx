import { Paperclip, X } from "lucide-react";
import { IconButton } from "@/components/Button";
import { byteSize, count, facts } from "@/components/format";
import { DropZone } from "@/domain/rows/FilePicker";
import { type Source, withAttached } from "./source";
import styles from "./Upload.module.css";

type Props = { source: Source; onSource: (source: Source) => void };

/** Takes the files that the rows' cells name. They add up, so that they may come from several folders. */
export function AttachmentPicker({ source, onSource }: Props) {
  const files = source.attached?.files ?? [];
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return (
    <div className={styles.attachments}>
      <DropZone
        icon={Paperclip}
        title={files.length > 0 ? facts(count(files.length, "file"), byteSize(bytes)) : "The files that the rows name"}
        hint={files.length > 0 ? "Add more files" : "Add files, or drop them here"}
        multiple
        onFiles={(added) => onSource(withAttached(source, added))}
      />
      {files.length > 0 && (
        <IconButton icon={X} label="Remove the files" onClick={() => onSource({ ...source, attached: undefined })} />
      )}
    </div>
  );
}

import { FileSpreadsheet, FileUp } from "lucide-react";
import { type DragEvent, useState } from "react";
import { IconTile } from "@/components/Tile";
import { formats } from "./source";
import styles from "./Upload.module.css";

const endings = Object.values(formats).flatMap(({ endings }) => endings);

/** Takes a file that is chosen, or dropped on it. */
export function FilePicker({ file, onFile }: { file?: File; onFile: (file: File) => void }) {
  const [hovered, setHovered] = useState(false);
  const take = (files: FileList | null) => files?.[0] && onFile(files[0]);
  const drag = (event: DragEvent) => {
    event.preventDefault();
    setHovered(event.type === "dragover");
  };
  return (
    <label
      className={styles.picker}
      data-empty={!file || undefined}
      data-hovered={hovered || undefined}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={(event) => {
        drag(event);
        take(event.dataTransfer.files);
      }}
    >
      <IconTile icon={file ? FileSpreadsheet : FileUp} />
      <strong className="truncate">{file?.name ?? "Choose a file, or drop it here"}</strong>
      <span className="muted">{file ? "Choose another file" : "CSV, TSV, Excel, JSON Lines or JSON"}</span>
      <input
        type="file"
        accept={endings.join()}
        className="visually-hidden"
        onChange={({ target }) => {
          take(target.files);
          target.value = ""; // so that the same file can be chosen again, once it is corrected
        }}
      />
    </label>
  );
}

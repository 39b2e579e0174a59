import { FileSpreadsheet, FileUp, type LucideIcon } from "lucide-react";
import { type DragEvent, useState } from "react";
import { IconTile } from "@/components/Tile";
import styles from "./FilePicker.module.css";
import { formats } from "./formats";

const endings = Object.values(formats).flatMap(({ endings }) => endings);

type FileProps = { file?: { name: string }; small?: boolean; title?: string; onFile: (file: File) => void };

/** Takes a file of rows. Until it has one it is large, unless it is told otherwise. */
export function FilePicker({ file, small, title = "Choose a file, or drop it here", onFile }: FileProps) {
  return (
    <DropZone
      icon={file ? FileSpreadsheet : FileUp}
      title={file?.name ?? title}
      hint={file ? "Choose another file" : "CSV, TSV, Excel, JSON Lines or JSON"}
      large={!file && !small}
      accept={endings.join()}
      onFiles={([first]) => first && onFile(first)}
    />
  );
}

type Props = {
  icon: LucideIcon;
  title: string;
  hint: string;
  large?: boolean;
  accept?: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
};

/** Takes files that are chosen, or dropped on it. */
export function DropZone({ icon, title, hint, large, onFiles, ...input }: Props) {
  const [hovered, setHovered] = useState(false);
  const take = (files: FileList | null) => files?.length && onFiles([...files]);
  const drag = (event: DragEvent) => {
    event.preventDefault();
    setHovered(event.type === "dragover");
  };
  return (
    <label
      className={styles.picker}
      data-empty={large || undefined}
      data-hovered={hovered || undefined}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={(event) => {
        drag(event);
        take(event.dataTransfer.files);
      }}
    >
      <IconTile icon={icon} />
      <strong className="truncate">{title}</strong>
      <span className="muted">{hint}</span>
      <input
        type="file"
        {...input}
        className="visually-hidden"
        onChange={({ target }) => {
          take(target.files);
          target.value = ""; // so that the same file can be chosen again, once it is corrected
        }}
      />
    </label>
  );
}

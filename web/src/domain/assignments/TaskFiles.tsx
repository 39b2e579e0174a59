import { isObject } from "@/api/json";
import { FileRow } from "@/domain/runs/RunFiles";
import styles from "@/domain/runs/RunFiles.module.css";
import type { RunFile } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";

/** Reports whether a task's value is that of an input of the type file. */
export function isFileValue(value: unknown): value is RunFile {
  return isObject(value) && Object.keys(value).join() === "name,size,sha256" && typeof value.name === "string";
}

type Props = {
  label: string;
  files: RunFile[];
  /** Returns the segments of a file's route. */
  routeOf: (file: RunFile) => string[];
};

/** Files of a task, each of which can be downloaded. */
export function TaskFiles({ label, files, routeOf }: Props) {
  const query = new URLSearchParams({ project: useProject() });
  return (
    <ul aria-label={label} className={styles.files}>
      {files.map((file) => (
        <FileRow
          key={file.name}
          file={file}
          url={`/api/v1/${routeOf(file).map(encodeURIComponent).join("/")}?${query}`}
        />
      ))}
    </ul>
  );
}

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Download, Eye, File } from "lucide-react";
import { memo, useEffect, useState } from "react";
import { download } from "@/api/download";
import { IconButton } from "@/components/Button";
import { Dialog, DialogBody } from "@/components/Dialog";
import { byteSize, facts } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Loaded } from "@/components/States";
import { toastError } from "@/components/Toast";
import { useProject } from "@/session/access";
import { contentQuery, fileURL } from "./queries";
import styles from "./RunFiles.module.css";
import type { Call, RunFile } from "./transcript";

/** By the ending of a file's name. SVG is not here, as it can hold a script. */
const imageTypes = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
]);

type Props = { runID: string; given: RunFile[]; written: RunFile[] };

/** The files that a run was given, and those that its programs have written. It shows nothing if there are none. */
export const RunFiles = memo(function RunFiles({ runID, given, written }: Props) {
  const project = useProject();
  const rows = (files: RunFile[], source: "given" | "written") =>
    files.map((file) => (
      <FileRow key={file.name} file={file} source={source} url={fileURL(project, runID, source, file.name)} />
    ));
  return (
    given.length + written.length > 0 && (
      <ul aria-label="Files" className={styles.files}>
        {rows(written, "written")}
        {rows(given, "given")}
      </ul>
    )
  );
});

/** The files that one call has written, as it wrote them. A later call may have replaced them. */
export function CallFiles({ runID, call }: { runID: string; call: Call }) {
  const project = useProject();
  return (
    <ul aria-label="Files of the call" className={clsx(styles.files, styles.ofCall)}>
      {call.files?.map((file) => {
        const url = `${fileURL(project, runID, "written", file.name)}&${new URLSearchParams({ call: call.id })}`;
        return <FileRow key={file.name} file={file} url={url} />;
      })}
    </ul>
  );
}

/** One file in a list, with its size, its download and, for an image, its preview. */
export function FileRow({ file: { name, size }, source, url }: { file: RunFile; source?: string; url: string }) {
  const [previewing, setPreviewing] = useState(false);
  const imageType = imageTypes.get(/\.(\w+)$/.exec(name.toLowerCase())?.[1] ?? "");
  return (
    <li>
      <File aria-hidden />
      <span className="truncate" title={name}>
        {name}
      </span>
      <span className={styles.size}>{facts(byteSize(size), source)}</span>
      {imageType && <IconButton size="sm" icon={Eye} label={`Preview ${name}`} onClick={() => setPreviewing(true)} />}
      <IconButton
        size="sm"
        icon={Download}
        label={`Download ${name}`}
        onClick={() => download(url).catch(toastError)}
      />
      {previewing && imageType && (
        <Dialog size="lg" title={name} onClose={() => setPreviewing(false)}>
          <Preview url={url} type={imageType} name={name} />
        </Dialog>
      )}
    </li>
  );
}

type ImageProps = { type: string; name: string };

function Preview({ url, ...image }: ImageProps & { url: string }) {
  const content = useQuery(contentQuery(url, "blob"));
  return (
    <DialogBody>
      <Loaded query={content}>{(bytes) => <Picture bytes={bytes} {...image} />}</Loaded>
    </DialogBody>
  );
}

/** The bytes get an image's type whatever they are, so the browser never takes them for a page, even in a new tab. */
function Picture({ bytes, type, name }: ImageProps & { bytes: Blob }) {
  const [source, setSource] = useState<string>();
  const [broken, setBroken] = useState(false);
  useEffect(() => {
    const url = URL.createObjectURL(new Blob([bytes], { type }));
    setSource(url);
    return () => URL.revokeObjectURL(url);
  }, [bytes, type]);
  if (broken) {
    return <Notice tone="warning">The file is not an image that the browser can show.</Notice>;
  }
  return source && <img className={styles.picture} src={source} alt={name} onError={() => setBroken(true)} />;
}

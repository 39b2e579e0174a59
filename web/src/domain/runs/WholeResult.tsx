import { useQuery } from "@tanstack/react-query";
import { Download, Maximize2 } from "lucide-react";
import { useState } from "react";
import { download } from "@/api/download";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { byteSize } from "@/components/format";
import { Loaded } from "@/components/States";
import { toastError } from "@/components/Toast";
import { useProject } from "@/session/access";
import styles from "./Conversation.module.css";
import { contentQuery, resultURL } from "./queries";
import type { Call } from "./transcript";

/** A browser takes seconds to lay out a few megabytes of text, so a longer result is shown in parts. */
const partLength = 200_000;

/** The buttons that open and download all of a long result. Nothing is fetched until one is pressed. */
export function WholeResult({ runID, call }: { runID: string; call: Call }) {
  const url = resultURL(useProject(), runID, call.id);
  const [open, setOpen] = useState(false);
  return (
    <span className={styles.actions}>
      <Button size="sm" variant="ghost" icon={Maximize2} onClick={() => setOpen(true)}>
        Open the whole
      </Button>
      <Button size="sm" variant="ghost" icon={Download} onClick={() => download(url).catch(toastError)}>
        Download
      </Button>
      {open && <ResultDialog url={url} call={call} onClose={() => setOpen(false)} />}
    </span>
  );
}

function ResultDialog({ url, call, onClose }: { url: string; call: Call; onClose: () => void }) {
  const whole = useQuery(contentQuery(url, "text"));
  const [part, setPart] = useState(0);
  const parts = Math.ceil((whole.data?.length ?? 0) / partLength);
  const title = `${call.status === "ok" ? "Result" : "Error"} of ${call.name}`;
  return (
    <Dialog size="lg" title={title} description={byteSize(call.result_bytes)} onClose={onClose}>
      <DialogBody key={part}>
        <Loaded query={whole}>
          {(text) => (
            <CodeBlock
              unfolded
              className={styles.output}
              code={text.slice(startOf(text, part), startOf(text, part + 1))}
            />
          )}
        </Loaded>
      </DialogBody>
      {parts > 1 && (
        <DialogFooter>
          <span role="status" className={styles.part}>
            Part {part + 1} of {parts}
          </span>
          <Button disabled={part === 0} onClick={() => setPart(part - 1)}>
            Previous
          </Button>
          <Button disabled={part === parts - 1} onClick={() => setPart(part + 1)}>
            Next
          </Button>
        </DialogFooter>
      )}
    </Dialog>
  );
}

/** Returns where a part starts, which is never between the two halves of one character. */
function startOf(text: string, part: number): number {
  const at = part * partLength;
  const splitsCharacter = (text.codePointAt(at - 1) ?? 0) > 0xffff;
  return splitsCharacter ? at + 1 : at;
}

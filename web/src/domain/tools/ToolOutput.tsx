import { Download } from "lucide-react";
import type { Schemas } from "@/api/client";
import { saveFile } from "@/api/download";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/code/CodeBlock";
import { byteSize } from "@/components/format";
import styles from "./Tools.module.css";

type Props = { text: string; images?: Schemas["ToolImage"][]; pdfs?: Schemas["ToolPDF"][] };

/** What a tool answered. It is never read as Markdown. */
export function ToolOutput({ text, images = [], pdfs = [] }: Props) {
  return (
    <>
      {text && <CodeBlock code={text} />}
      {!text && images.length + pdfs.length === 0 && <p className={styles.nothing}>The response is empty.</p>}
      {images.map(({ media_type, data }, i) => (
        <img
          // biome-ignore lint/suspicious/noArrayIndexKey: a result's images never change
          key={i}
          className={styles.image}
          src={`data:${media_type};base64,${data}`}
          alt={`Result ${i + 1} of the tool`}
        />
      ))}
      {pdfs.map(({ data }, i) => {
        const name = pdfs.length === 1 ? "result.pdf" : `result-${i + 1}.pdf`;
        return <PDF key={name} name={name} base64={data} />;
      })}
    </>
  );
}

/** A PDF is only ever saved, as one that is opened in the app's origin could run a script. */
function PDF({ name, base64 }: { name: string; base64: string }) {
  const bytes = Math.floor((base64.length * 3) / 4) - (base64.slice(-2).match(/=/g)?.length ?? 0);
  return (
    <p className={styles.nothing}>
      <Button size="sm" icon={Download} onClick={() => saveFile(`data:application/pdf;base64,${base64}`, name)}>
        {name} · {byteSize(bytes)}
      </Button>
    </p>
  );
}

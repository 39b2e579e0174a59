import { SquareFunction } from "lucide-react";
import type { ReactNode } from "react";
import { asText, isObject, isText } from "@/api/json";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Answers } from "./Answers";
import styles from "./Conversation.module.css";
import { RepeatNote } from "./RepeatNote";
import type { Call } from "./transcript";

type Props = {
  call: Pick<Call, "id" | "name"> & Partial<Call>;
  badge?: ReactNode;
  /** Follows the id. */
  facts?: string;
  children?: ReactNode;
};

/** A tool call: its name, its id and its arguments. */
export function CallCard({ call, badge, facts, children }: Props) {
  return (
    <section id={call.status && call.id} aria-label={`Tool call ${call.name}`} className={styles.call}>
      <div className={styles.callHead}>
        <SquareFunction aria-hidden />
        <code className="truncate" title={call.name}>
          {call.name}
        </code>
        {call.endpoint && <span className="truncate">{call.endpoint}</span>}
        {badge}
      </div>
      <Arguments name={call.name} value={call.arguments ?? {}} />
      <div className={styles.callFoot}>
        <code className={styles.id}>{call.id}</code>
        {facts}
      </div>
      <RepeatNote call={call} />
      <Answers answers={call.answers} />
      {children}
    </section>
  );
}

function Arguments({ name, value }: { name: string; value: Call["arguments"] }) {
  if (name === "run_code" && isObject(value) && isText(value.code) && Object.keys(value).length === 1) {
    return <CodeBlock language="python" code={value.code} />;
  }
  return <CodeBlock code={asText(value)} />;
}

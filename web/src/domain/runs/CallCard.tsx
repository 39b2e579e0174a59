import { Search, SquareFunction } from "lucide-react";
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
      <Arguments call={call} />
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

function Arguments({ call: { name, built_in, arguments: value } }: Pick<Props, "call">) {
  const code = name === "run_code" && soleText(value, "code");
  if (code) {
    return <CodeBlock language="python" code={code} />;
  }
  const query = built_in === "search_tools" && soleText(value, "query");
  if (query) {
    return (
      <p className={styles.query}>
        <Search aria-hidden />
        <q>{query}</q>
      </p>
    );
  }
  return <CodeBlock code={asText(value ?? {})} />;
}

/** Returns the text of an argument, if it is the only one. */
function soleText(values: unknown, name: string): string | undefined {
  const value = isObject(values) && Object.keys(values).length === 1 && values[name];
  return isText(value) ? value : undefined;
}

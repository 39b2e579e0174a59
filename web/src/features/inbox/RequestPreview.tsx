import { printJSON } from "@/api/json";
import { sentence } from "@/api/problem";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Notice } from "@/components/Notice";
import styles from "./Inbox.module.css";
import type { Detail } from "./queries";

/** What an approval sends, in full, with placeholders for secrets. */
export function RequestPreview({ of: { call, request, request_error = "", toolset } }: { of: Detail }) {
  if (!request) {
    return (
      <Notice tone="warning" title="Nothing would be sent">
        {sentence(request_error)}
      </Notice>
    );
  }
  const { method, url, headers = {}, tool, fixed = {} } = request;
  const head = tool
    ? [`${tool} at ${call.endpoint}`]
    : [`${method} ${url}`, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  const content = tool ? printJSON(request.arguments) : request.body;
  const fixedNames = Object.keys(fixed).join(", ");
  return (
    <div className={styles.request}>
      <CodeBlock unfolded language="text" code={head.join("\n")} />
      {content && <CodeBlock unfolded code={content} />}
      {fixedNames && (
        <p className="muted">
          Set by the binding, and hidden from the {toolset ? "client" : "model"}: <code>{fixedNames}</code>
        </p>
      )}
    </div>
  );
}

import { useQuery } from "@tanstack/react-query";
import { isObject, printJSON } from "@/api/json";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Section } from "@/components/Page";
import { NotLoaded } from "@/components/States";
import { originQuery } from "@/domain/runs/queries";
import { isBare } from "@/domain/runs/subject";
import type { RunSummary } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";
import styles from "./Runs.module.css";

/** What a run was started with. It is left out if there is nothing, as for most calls of a toolset. */
export function Origin({ summary }: { summary: RunSummary }) {
  const origin = useQuery(originQuery(useProject(), summary.id));
  const parts = Object.entries({
    Variables: origin.data?.variables,
    Metadata: summary.metadata,
    [isBare(summary) ? "Model, settings and tools" : "Prompt document"]: !summary.toolset && origin.data?.document,
  }).filter(([, value]) => isObject(value) && Object.keys(value).length > 0);
  if (origin.data && parts.length === 0) {
    return null;
  }
  return (
    <Section title="Started from">
      {origin.data ? (
        parts.map(([name, value]) => (
          <figure key={name} className={styles.origin}>
            <figcaption>{name}</figcaption>
            <CodeBlock code={printJSON(value)} />
          </figure>
        ))
      ) : (
        <NotLoaded query={origin} />
      )}
    </Section>
  );
}

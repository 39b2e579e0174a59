import type { Schemas } from "@/api/client";
import { ownValue } from "@/api/json";
import { Badge } from "@/components/Badge";
import { facts } from "@/components/format";
import paged from "@/components/paged/PagedList.module.css";
import { FieldValue } from "@/domain/assignments/FieldValue";
import { isFileValue, TaskFiles } from "@/domain/assignments/TaskFiles";
import styles from "../Explorer.module.css";
import { typesOf } from "./layout";

type Props = {
  /** Of the task whose files are among the values. */
  taskID?: string;
  values: Record<string, unknown>;
  /** The model's own, where a person has corrected it. */
  originals?: Record<string, unknown>;
  /** The version that generated each LLM field. */
  versions?: Record<string, number>;
  stale?: string[];
  /** Gives the values their types. */
  document?: Schemas["PipelineDocument"];
};

/** Lists a task's values by their types, with the originals of those that were corrected. */
export function Values({ taskID, values, originals = {}, versions = {}, stale = [], document }: Props) {
  const types = document && typesOf(document);
  return (
    <dl className={paged.stack}>
      {Object.entries(values).map(([name, value]) => {
        const declared = types?.get(name) ?? "text";
        const type = declared === "text" ? "long_text" : declared;
        return (
          <div key={name}>
            <dt className={paged.line}>
              <span className={paged.aside}>
                {facts(name, ownValue(versions, name) !== undefined && `from version ${versions[name]}`)}
              </span>
              {stale.includes(name) && <Badge tone="warning">Stale: what it read has changed</Badge>}
            </dt>
            <dd>
              {taskID && type !== "json" && isFileValue(value) ? (
                <TaskFiles label={name} files={[value]} routeOf={() => ["tasks", taskID, "input-files", name]} />
              ) : (
                <FieldValue type={type} value={value} />
              )}
            </dd>
            {Object.hasOwn(originals, name) && (
              <dd className={styles.original}>
                <p className={paged.aside}>Before it was corrected</p>
                <FieldValue type={type} value={originals[name]} />
              </dd>
            )}
          </div>
        );
      })}
    </dl>
  );
}

import { Link } from "@tanstack/react-router";
import { X } from "lucide-react";
import type { Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { IconButton } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import styles from "./Skipped.module.css";

type Props = { pipeline: string; change: Schemas["PipelineChange"] };

/** Lists why an action has passed over tasks. Each count leads to the first of its tasks. */
export function SkipReasons({ pipeline, change }: Props) {
  return (
    <ul aria-label="Why tasks were skipped" className={styles.reasons}>
      {change.reasons.map(({ reason, tasks, task_id }) => (
        <li key={reason}>
          <Link to="/pipelines/$name" params={{ name: pipeline }} search={{ task: task_id }}>
            {count(tasks, "task")}
          </Link>
          : {sentence(reason)}
        </li>
      ))}
    </ul>
  );
}

/** Says why an action on many tasks has skipped some. It shows nothing if none was skipped. */
export function SkippedNotice({ onClose, ...props }: Props & { onClose: () => void }) {
  const dismiss = <IconButton size="sm" icon={X} label="Dismiss" onClick={onClose} />;
  return (
    props.change.skipped > 0 && (
      <Notice title="Skipped" action={dismiss} className={styles.notice}>
        <SkipReasons {...props} />
      </Notice>
    )
  );
}

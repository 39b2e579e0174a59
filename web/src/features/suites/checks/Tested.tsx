import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { hasStatus } from "@/api/problem";
import { promptQuery } from "@/domain/prompts/queries";
import { DemoBadge } from "@/domain/runs/status";
import { promptOf } from "@/domain/suites/checks/format";
import type { Variant } from "@/domain/suites/checks/queries";
import { useAccess, useProject } from "@/session/access";
import { describeSettings } from "../describe";
import styles from "./Check.module.css";

type Props = { variant: Variant; baseline?: Variant };

/** The prompt, the model and the settings that a variant ran. */
export function Tested({ variant, baseline }: Props) {
  const { admin } = useAccess();
  const { model, settings } = variant;
  const changed = describeSettings(settings);
  return (
    <>
      <div>
        <PromptLink variant={variant} baseline={baseline} /> on{" "}
        {admin ? (
          <Link to="/settings/providers" className={styles.link}>
            {model}
          </Link>
        ) : (
          model
        )}{" "}
        <DemoBadge model={model} />
      </div>
      {changed && (
        <div className="truncate" title={changed}>
          {changed}
        </div>
      )}
    </>
  );
}

/** Leads to the version that ran and, if the baseline ran another of the same prompt, to how the two differ. */
function PromptLink({ variant, baseline }: Props) {
  const { prompt: name, prompt_id: id, prompt_version: version } = variant;
  const saved = useQuery({ ...promptQuery(useProject(), name), enabled: version > 0 });
  // Another prompt may have the name by now.
  const isDeleted = saved.data ? saved.data.id !== id : hasStatus(saved.error, 404);
  if (version === 0 || isDeleted) {
    return promptOf({ ...variant, prompt_deleted: version > 0 });
  }
  const isOtherVersion = baseline?.prompt_id === id && baseline?.prompt_version !== version;
  const against = isOtherVersion ? baseline?.prompt_version : undefined;
  return (
    <Link to="/prompts/$name/versions" params={{ name }} search={{ version, against }} className={styles.link}>
      {promptOf(variant)}
    </Link>
  );
}

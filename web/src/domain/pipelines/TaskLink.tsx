import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { buttonClass } from "@/components/Button";
import { useProject } from "@/session/access";
import { pipelineQuery } from "./queries";

type Props = { of: { pipeline_id?: string; task_id?: string }; size?: "sm" };

/** Leads from a run or a call to its task, if it has one and the pipeline is still there. */
export function TaskLink({ of: { pipeline_id = "", task_id }, size }: Props) {
  const { data } = useQuery({ ...pipelineQuery(useProject(), pipeline_id), enabled: Boolean(task_id) });
  return (
    task_id &&
    data && (
      <Link
        to="/pipelines/$name"
        params={{ name: data.name }}
        search={{ task: task_id }}
        className={buttonClass({ size })}
      >
        Open the task
      </Link>
    )
  );
}

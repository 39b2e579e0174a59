import { useQuery } from "@tanstack/react-query";
import { useProject } from "@/session/access";
import { describeModel } from "./facts";
import { isModelName, modelQuery } from "./queries";

/** Returns the hint for a field that names a model. There is none for the demo, or for a name that is at fault. */
export function useModelHint(model: string): string | undefined {
  const isReal = isModelName(model) && !model.startsWith("demo/");
  const { data } = useQuery({ ...modelQuery(useProject(), model), enabled: isReal });
  return isReal && data ? describeModel(data) : undefined;
}

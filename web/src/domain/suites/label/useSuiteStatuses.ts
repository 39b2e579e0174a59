import { queryOptions, skipToken, useQueries, useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { ownValue } from "@/api/json";
import type { PromptVersion } from "@/domain/prompts/document";
import { promptQuery } from "@/domain/prompts/queries";
import { useProject } from "@/session/access";
import { type Comparison, checksQuery, hasEnded } from "../checks/queries";
import { type SuiteSummary, suitesQuery } from "../queries";
import { checksOf, type Evidence, isAgainstBaseline, latestOf, type Pair, pairOf } from "./evidence";

/** What a suite's recent checks say of a version. */
export type SuiteStatus = {
  suite: SuiteSummary;
  latest?: Evidence;
  /** The version and the one that has the label. */
  pair?: Pair;
  /** Of that pair, once its checks have ended. */
  comparison?: Comparison;
  /** The suite has more checks than were looked at. */
  hasOlder: boolean;
  isPending: boolean;
  error: Error | null;
};

/** So many of a suite's latest checks are looked at. */
const limit = 50;

function comparisonQuery(project: string, pair?: Pair) {
  const checks =
    pair && [pair.ours, pair.theirs].map(({ check, variant }) => [check.id, check.updated_at, variant.name]);
  async function compare({ ours, theirs }: Pair): Promise<Comparison> {
    const query = {
      project,
      variant: ours.variant.name,
      baseline_check: theirs.check.id,
      baseline_variant: theirs.variant.name,
    };
    return body(api.GET("/api/v1/suite-checks/{id}/comparison", { params: { path: { id: ours.check.id }, query } }));
  }
  const isNeeded = pair && hasEnded(pair.ours.check) && !isAgainstBaseline(pair);
  return queryOptions({
    queryKey: ["suite-comparison", project, checks, isNeeded],
    queryFn: isNeeded ? () => compare(pair) : skipToken,
  });
}

function isRisky({ latest, comparison }: SuiteStatus): boolean {
  if (comparison && comparison.cases > 0) {
    return comparison.verdict === "worse" || (comparison.verdict === "unclear" && comparison.lost > 0);
  }
  return (latest?.variant.failed_cases ?? 0) > 0;
}

/**
 * Returns what each of a prompt's suites says of a version, and how that compares with the `holder`, which has the
 * label now. It is `risky` if cases are lost for no clear gain or, with no comparison, if any has failed.
 */
export function useSuiteStatuses(version: PromptVersion, label: string) {
  const project = useProject();
  const { data: suites = [], error } = useQuery(suitesQuery(project, version.name));
  const held = ownValue(version.labels, label);
  const compares = held !== undefined && held !== version.version && suites.length > 0;
  const holding = useQuery({ ...promptQuery(project, `${version.id}@${held}`), enabled: compares });
  const holder = compares ? holding.data : undefined;

  const lists = useQueries({ queries: suites.map(({ name }) => checksQuery(project, { suite: name, limit })) });
  const found = suites.map((suite, i): SuiteStatus => {
    const { data = [], isPending = true, error = null } = lists[i] ?? {};
    const checks = checksOf(suite, data);
    const pair = holder && pairOf(version, holder, checks);
    const latest = pair?.ours ?? latestOf(version, checks);
    return { suite, latest, pair, hasOlder: data.length >= limit, isPending: isPending || holding.isLoading, error };
  });
  const comparisons = useQueries({ queries: found.map(({ pair }) => comparisonQuery(project, pair)) });
  const statuses = found.map((status, i): SuiteStatus => {
    const { pair } = status;
    const isOwn = pair && hasEnded(pair.ours.check) && isAgainstBaseline(pair);
    const comparison = isOwn ? pair.ours.variant.against_baseline : comparisons[i]?.data;
    return { ...status, comparison, error: status.error ?? comparisons[i]?.error ?? null };
  });
  return { statuses, holder, error: error ?? holding.error, risky: statuses.some(isRisky) };
}

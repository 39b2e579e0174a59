import { queryOptions } from "@tanstack/react-query";
import { allItems, api, body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";

export type Suite = Schemas["Suite"];
export type SuiteSummary = Schemas["SuiteSummary"];
export type SuiteVersion = Schemas["SuiteSaved"];

/** Lists all of a project's suites, or those of one saved prompt. */
export function suitesQuery(project: string, prompt?: string) {
  return queryOptions({
    queryKey: ["suites", project, prompt],
    queryFn: () => allItems((page) => api.GET("/api/v1/suites", { params: { query: { project, prompt, ...page } } })),
    staleTime: 0,
  });
}

/** Names a version of a suite as its users ask for it: by the name alone if it is the latest, or else by a label. */
export function referenceTo({ name, version, latest_version, labels }: SuiteSummary): string {
  const label = Object.keys(labels).find((label) => labels[label] === version);
  return version === latest_version ? name : `${name}@${label ?? version}`;
}

export function getSuite(project: string, ref: string): Promise<SuiteVersion> {
  return body(exactAPI.GET("/api/v1/suites/{ref}", { params: { path: { ref }, query: { project } } }));
}

/** A suite may be megabytes long, so it is fetched once for its page, and not kept. */
export function suiteQuery(project: string, ref: string) {
  return queryOptions({
    queryKey: ["suite", project, ref],
    queryFn: () => getSuite(project, ref),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

/** Is refused with 409 unless `base` is the latest version of the one with that `id`, or is 0 and the suite is new. */
export function saveSuite(project: string, suite: Suite, base: number, id?: string): Promise<SuiteVersion> {
  return body(
    exactAPI.POST("/api/v1/suites", { params: { query: { project, base_version: base, base_id: id } }, body: suite }),
  );
}

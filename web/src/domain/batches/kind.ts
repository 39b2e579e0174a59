// This folder has what every batch shows and offers, whether it is an upload to a pipeline or a suite's check.

import type { QueryKey } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import type { Settings } from "./settings";

/** The fields that an upload and a check have in common. */
export type AnyBatch = Pick<
  Schemas["PipelineBatch"],
  Exclude<keyof Schemas["SuiteCheck"], "status"> & keyof Schemas["PipelineBatch"]
> &
  Partial<Pick<Schemas["PipelineBatch"], "name" | "unpriced_fields">> & {
    status: Schemas["PipelineBatch"]["status"] | Schemas["SuiteCheck"]["status"];
  };

/** The words and defaults of one kind of batch. */
export type BatchKind = {
  /** Starts with a capital, as in "Batch settings". */
  name: string;
  /** What a trial takes the first few of, in the plural and with a capital. */
  units: string;
  /** Counts items, as in "3 failed rows". */
  items: (n: number, adjective?: string) => string;
  /** Counts what a retry takes up. */
  retried: (n: number) => string;
  hasName: boolean;
  defaults: { concurrency: string; max_failures: string };
};

/** The requests that steer one batch, and the queries that they outdate. */
export type Controls = {
  stale: QueryKey;
  pause: () => Promise<unknown>;
  resume: (settings: Partial<Settings>) => Promise<unknown>;
  retry: () => Promise<unknown>;
  save: (settings: Partial<Settings>) => Promise<unknown>;
};

const counter = (one: string, many: string) => (n: number, adjective?: string) =>
  [n.toLocaleString("en"), adjective, n === 1 ? one : many].filter(Boolean).join(" ");

export const uploadKind: BatchKind = {
  name: "Batch",
  units: "Rows",
  items: counter("row", "rows"),
  retried: (n) => counter("row", "rows")(n, "failed"),
  hasName: true,
  defaults: { concurrency: "64", max_failures: "10" },
};

export const checkKind: BatchKind = {
  name: "Check",
  units: "Cases",
  items: counter("try", "tries"),
  retried: counter("error", "errors"), // a try that has failed has its verdict
  hasName: false,
  defaults: { concurrency: "16", max_failures: "No limit" },
};

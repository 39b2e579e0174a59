import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { endpointsQuery } from "@/api/queries";
import { FilterChoices, nameOptions } from "@/components/filters/FilterChoices";
import { periods } from "@/components/filters/periods";
import { SearchBox } from "@/components/filters/SearchBox";
import paged from "@/components/paged/PagedList.module.css";
import { optionsOf } from "@/components/Select";
import { callStatuses } from "@/domain/runs/status";
import { type CallFilter, readCallFilter } from "../filters";
import type { ListedCall } from "../queries";

type Props = { filter: CallFilter; calls: ListedCall[]; onFilter: (filter: CallFilter) => void; children: ReactNode };

const statusOptions = optionsOf({ ...callStatuses, handed_over: { label: "Handed over, or only checked" } });

export function CallFilters({ filter, calls, onFilter, children }: Props) {
  const { data: endpoints = [] } = useQuery(endpointsQuery);
  const names = [...endpoints.map(({ name }) => name), ...calls.map(({ endpoint }) => endpoint)];
  const toolsets = nameOptions([filter.toolset, ...calls.map(({ toolset }) => toolset)]);
  const sessions = nameOptions([filter.session, ...calls.map(({ session }) => session)]);
  return (
    <div className={paged.filters}>
      <SearchBox
        label="Search arguments and results"
        className={paged.search}
        value={filter.search}
        onValue={(search) => onFilter(readCallFilter({ ...filter, search }))}
      />
      <SearchBox
        label="A tool's exact name"
        list="tool-names"
        className={paged.search}
        value={filter.tool}
        onValue={(tool) => onFilter(readCallFilter({ ...filter, tool }))}
      />
      <datalist id="tool-names">
        {nameOptions(calls.map(({ name }) => name)).map(({ value }) => (
          <option key={value} value={value} />
        ))}
      </datalist>
      <FilterChoices
        filter={filter}
        choices={[
          { key: "endpoint", label: "Endpoint", any: "Any endpoint", options: nameOptions(names) },
          toolsets.length > 0 && { key: "toolset", label: "Toolset", any: "Any toolset", options: toolsets },
          sessions.length > 0 && { key: "session", label: "Session", any: "Any session", options: sessions },
          { key: "status", label: "Status", any: "Any status", options: statusOptions },
          { key: "within", label: "Started", any: "Any time", options: periods },
          filter.run !== undefined && { key: "run", label: "Run", any: "Any run", options: [] },
        ]}
        onFilter={(next) => onFilter(readCallFilter(next))}
      />
      {children}
    </div>
  );
}

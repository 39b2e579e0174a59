import { useQuery } from "@tanstack/react-query";
import { Plug } from "lucide-react";
import { endpointsQuery } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { count, facts } from "@/components/format";
import { type EndpointTool, findEndpoint } from "../bindings";
import type { BoundEndpoint } from "../document";
import { Row } from "./Row";

type Props = {
  bound: BoundEndpoint;
  /** The tools that it chooses now, if they are known. */
  chosen?: EndpointTool[];
  path: string;
  onOpen: () => void;
  onRemove: () => void;
};

/** One endpoint of a binding. */
export function EndpointRow({ bound, chosen, ...row }: Props) {
  const { data: endpoints } = useQuery(endpointsQuery);
  const endpoint = findEndpoint(endpoints, bound.endpoint);
  const { tools, approval = "none", fixed = {} } = bound;

  const badges = (
    <>
      {approval !== "none" && <Badge tone="warning">Approval</Badge>}
      {endpoints && !endpoint?.active && <Badge tone="danger">{endpoint ? "Switched off" : "Not found"}</Badge>}
    </>
  );
  const description = facts(describeTools(tools, chosen), ...Object.keys(fixed).map((name) => `${name} is fixed`));
  return <Row icon={Plug} name={endpoint?.name ?? bound.endpoint} description={description} badges={badges} {...row} />;
}

function describeTools(tools: BoundEndpoint["tools"], chosen?: EndpointTool[]): string {
  if (!Array.isArray(tools)) {
    return tools === "read_only" ? "Read-only tools" : "All tools";
  }
  const patterns = tools.filter((entry) => entry.includes("*"));
  if (patterns.length === 0) {
    return count(tools.length, "tool");
  }
  return facts(chosen && count(chosen.length, "tool"), patterns.join(", "));
}

import { isObject, isText, tryJSON } from "@/api/json";
import { byteSize } from "@/components/format";
import type { Call, Mark } from "./transcript";

export type FoundTool = { name: string; description: string };

/** Returns what a call holds of its result or, if it is not OK, of its error. */
export function outcomeOf({ status, result, error }: Call): string {
  return status === "ok" ? result : error;
}

/** Returns the tools that a call of search_tools has found. Any other result, such as one that a person wrote, has none. */
export function foundTools(call: Call): FoundTool[] | undefined {
  const result = call.built_in === "search_tools" && call.status === "ok" && tryJSON(call.result);
  const tools = isObject(result) && result.tools;
  return Array.isArray(tools) && tools.every(isFoundTool) ? tools : undefined;
}

function isFoundTool(value: unknown): value is FoundTool {
  return isObject(value) && isText(value.name) && isText(value.description);
}

/** Reports whether the server has more of a call's result than the call holds. */
export function hasMore(call: Call): boolean {
  const isOfFirstRelease = !call.handle && !call.parent_id && !call.direct; // 0.1 did not keep the rest
  return call.truncated && !call.built_in && !isOfFirstRelease;
}

/** The note after a part of a result ends with the arguments of the next read. */
function nextOffset(call: Call): number | undefined {
  const offset = /"offset": (\d+)\}$/.exec(outcomeOf(call).slice(-40))?.[1];
  return call.truncated && offset ? Number(offset) : undefined;
}

/** Says how much of a result a call holds. It gives nothing for a result that is simply whole. */
export function extentOf(call: Call, mark?: Mark): string | undefined {
  if (call.built_in === "read_result") {
    return call.status === "ok" && !call.replaced ? describeRead(call) : undefined;
  }
  if (!call.truncated) {
    return undefined;
  }
  const whole = byteSize(call.result_bytes);
  if (call.parent_id) {
    return `${whole} in all. The program got all of it.`;
  }
  if (call.direct) {
    return `${whole} in all.`;
  }
  const shown = nextOffset(call);
  if (shown === undefined || !hasMore(call)) {
    return "Cut to fit the limit. The rest was not kept.";
  }
  return `${whole} in all. The model was shown ${mark?.cut ? "less than " : ""}the first ${byteSize(shown)}.`;
}

function describeRead(call: Call): string | undefined {
  if (!isObject(call.arguments)) {
    return undefined;
  }
  const { result, offset, pattern } = call.arguments;
  if (pattern) {
    return `The passages of ${result} that match the pattern.`;
  }
  const end = nextOffset(call)?.toLocaleString("en") ?? "its end";
  return `Read from ${result}: byte ${Number(offset ?? 0).toLocaleString("en")} to ${end}.`;
}

import { parseReply } from "@/api/json";
import type { RunEvent } from "./reducer";

/** Yields the whole events of each chunk of a run's stream together. */
export async function* readEvents(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<RunEvent[]> {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    unfinished += chunk.value;
    // An event of many chunks is searched once, when its line ends.
    if (chunk.value.includes("\n")) {
      const blocks = unfinished.split("\n\n");
      unfinished = blocks.pop() ?? "";
      yield blocks.filter((block) => !block.startsWith(":")).map(parseEvent);
    }
  }
}

function parseEvent(block: string): RunEvent {
  const lines = block.split("\n");
  const field = (name: string) => lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
  const id = field("id");
  return { id: id ? Number(id) : undefined, name: field("event"), data: parseReply(field("data") ?? "") } as RunEvent;
}

import { parseJSON } from "@/api/json";
import type { RunEvent } from "./transcript";

/** Yields the whole events of each chunk of a run's stream together, so that a burst is drawn once. */
export async function* readEvents(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<RunEvent[]> {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    yield blocks.filter((block) => !block.startsWith(":")).map(parseEvent);
  }
}

function parseEvent(block: string): RunEvent {
  const lines = block.split("\n");
  const field = (name: string) => lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
  const id = field("id");
  return { id: id ? Number(id) : undefined, name: field("event"), data: parseJSON(field("data") ?? "") } as RunEvent;
}

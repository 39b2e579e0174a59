import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJSON, printJSON } from "@/api/json";
import type { PromptDocument } from "@/domain/prompts/document";
import { toCurl } from "./curl";

const json = printJSON({
  model: "demo/scripted",
  settings: { seed: parseJSON("9007199254740993"), stop: ["no", "1.0", "\n"] },
  messages: [{ role: "system", content: "It's $HOME and `date`.\nJSON\n{{ città }}" }],
});
const document = parseJSON(json) as PromptDocument;

test("a shell hands curl the body unchanged", () => {
  const command = toCurl("http://127.0.0.1:7420", "it's", { prompt: document });
  const [url, body] = execFileSync("sh", ["-c", `curl() { printf '%s\\0' "$1"; cat; }\n${command}`])
    .toString()
    .split("\0");
  expect(url).toBe("http://127.0.0.1:7420/api/v1/runs?project=it%27s&wait=60s");
  expect(printJSON(parseJSON(body ?? ""))).toBe(`{"prompt":${json}}`);
});

import { expect, test } from "vitest";
import { parseJSON, printJSON } from "@/api/json";
import { fromYAML, toYAML } from "@/domain/documents/yaml";
import { type PromptDocument, variablesOf } from "./document";

const json = printJSON({
  model: "demo/scripted",
  settings: {
    seed: parseJSON("9007199254740993"),
    stop: ["no", "1.0", "\n"],
    parallel_tool_calls: false,
    cache: false,
  },
  max_tool_rounds: 500,
  budget: { usd: 2.5, tokens: 2_000_000 },
  messages: [
    { role: "system", content: "It's $HOME and `date`.\nJSON\n{{ città }} {{secrets.KEY}} {{}} {{order.lines.0}}" },
    { role: "user", content: [{ type: "image", url: "{{photo}}" }] },
    { role: "assistant", tool_calls: [{ id: "a", name: "f", arguments: { q: "{{città}} {{query}}" } }] },
  ],
  bindings: [
    { endpoints: [{ endpoint: "github", fixed: { repo: "{{repo}}", api_key: "hunter2", token: "{{token}}" } }] },
    { search: true, from_code: true, max_result_bytes: 8000, endpoints: [{ endpoint: "shop", tools: ["*_order"] }] },
  ],
});
const document = parseJSON(json) as PromptDocument;

test("variables are found wherever the server fills them in", () => {
  expect(variablesOf(document)).toEqual(["città", "order.lines.0", "photo", "query", "repo", "token"]);
});

test("a document comes back from YAML as it was", () => {
  expect(toYAML(document)).toContain("seed: 9007199254740993\n");
  expect(printJSON(fromYAML(toYAML(document), "Prompt"))).toBe(json);
});

test("bad YAML is refused with its line", () => {
  expect(() => fromYAML("model: a\nmodel: b", "Prompt")).toThrow(/line 2/);
  expect(() => fromYAML("just words", "Prompt")).toThrow(/not a prompt document/);
});

import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJSON, printJSON } from "@/api/json";
import { Problem } from "@/api/problem";
import { fromYAML, toYAML } from "../drafts/yaml";
import { withoutCredentialValues } from "./credentials";
import { toCurl } from "./curl";
import { faultUnder, type PromptDocument, variablesOf } from "./document";

const json = printJSON({
  model: "demo/scripted",
  settings: { seed: parseJSON("9007199254740993"), stop: ["no", "1.0", "\n"] },
  messages: [
    { role: "system", content: "It's $HOME and `date`.\nJSON\n{{ città }} {{secrets.KEY}} {{}} {{order.lines.0}}" },
    { role: "user", content: [{ type: "image", url: "{{photo}}" }] },
    { role: "assistant", tool_calls: [{ id: "a", name: "f", arguments: { q: "{{città}} {{query}}" } }] },
  ],
  bindings: [
    { endpoints: [{ endpoint: "github", fixed: { repo: "{{repo}}", api_key: "hunter2", token: "{{token}}" } }] },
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

test("bad YAML is refused with its place", () => {
  expect(() => fromYAML("model: a\nmodel: b", "Prompt")).toThrow(/line 2/);
  expect(() => fromYAML("just words", "Prompt")).toThrow(/not a prompt document/);
});

test("a shell hands curl the body unchanged", () => {
  const command = toCurl("http://127.0.0.1:7420", "it's", { prompt: document });
  const [url, body] = execFileSync("sh", ["-c", `curl() { printf '%s\\0' "$1"; cat; }\n${command}`])
    .toString()
    .split("\0");
  expect(url).toBe("http://127.0.0.1:7420/api/v1/runs?project=it%27s&wait=60s");
  expect(printJSON(parseJSON(body ?? ""))).toBe(`{"prompt":${json}}`);
});

test("the browser keeps no variable that is a credential", () => {
  expect(withoutCredentialValues({ keyword: "a", apiKey: "b", github_token: "c" })).toEqual({ keyword: "a" });
});

test("a fault belongs only to the part that holds it", () => {
  const fault = Problem.invalid("messages[10].content", "is required");
  expect(faultUnder(fault, "messages[10]")?.field).toBe("content");
  expect(faultUnder(fault, "message")).toBeUndefined();
  expect(faultUnder(fault, "messages[1]")).toBeUndefined();
});

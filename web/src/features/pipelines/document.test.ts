import { expect, test } from "vitest";
import { fromYAML, toYAML } from "@/domain/documents/yaml";
import {
  fromPrompt,
  nameFault,
  type Pipeline,
  type PipelineField,
  readsOf,
  variablesAt,
} from "@/domain/pipelines/document";
import { cardWidth, layOut } from "./canvas/layout";
import { addNode, connect, removeNode, renameNode, withSource, withType } from "./edits";
import { describeFault, faultAt, selectionAt } from "./faults";
import { renameValue } from "./rename";
import { previewOf, trialOf } from "./sample";
import { type FieldStash, switchField } from "./stash";

const asking = (content: string) => ({ model: "demo/scripted", messages: [{ role: "user" as const, content }] });
const llm = (name: string, content: string): PipelineField => ({
  name,
  type: "long_text",
  source: "llm",
  prompt: asking(content),
});

const answer = { ...llm("answer", "{{question}}"), editable: true };
const tone: PipelineField = { name: "tone", type: "select", source: "input", options: ["calm"] };
const draft = { id: "draft", kind: "subtask" as const, next: "route", fields: [answer, tone] };
const route = { id: "route", kind: "gate" as const, branches: [{ when: "amount > 100", next: "check" }] };
const check = { id: "check", kind: "review" as const, on_fail: "draft" };
const replies: Pipeline = {
  name: "replies",
  inputs: [{ name: "question" }, { name: "amount", type: "number" }],
  nodes: [draft, route, check],
};

const ways = ({ nodes }: Pipeline) =>
  nodes.map(({ id, next = "end", branches = [], on_fail }) =>
    [id, next, ...branches.map((branch) => `?${branch.next}`), ...(on_fail ? [`!${on_fail}`] : [])].join(" "),
  );

test.each([
  ["rename a subtask", renameNode("draft", "a"), ["a route", "route end ?check", "check end !a"]],
  ["rename a branch's target", renameNode("check", "a"), ["draft route", "route end ?a", "a end !draft"]],
  ["remove a branch's target", removeNode(check), ["draft route", "route end ?end"]],
  ["remove the first node", removeNode(draft), ["route end ?check", "check end"]],
  ["turn a branch", connect(1, 0, "end"), ["draft route", "route end ?end", "check end !draft"]],
  ["quarantine failures", connect(2, "on_fail", "end"), ["draft route", "route end ?check", "check end"]],
  [
    "add a review in between",
    addNode("review", 0),
    ["draft review", "route end ?check", "check end !draft", "review route !draft"],
  ],
  ["add a gate at the end", addNode("gate"), ["draft route", "route end ?check", "check gate !draft", "gate end ?end"]],
])("edges stay whole when you %s", (_name, edit, expected) => {
  expect(ways(edit(replies))).toEqual(expected);
});

test("the successor of the first node starts, wherever it is in the list", () => {
  expect(removeNode(draft)({ ...replies, nodes: [draft, check, route] }).nodes[0]?.id).toBe("route");
});

test.each([
  ["amount > 1 && amount_due < amount", "total > 1 && amount_due < total"],
  [`question == "amount" || 'it\\'s amount' == amount`, `question == "amount" || 'it\\'s amount' == total`],
  ["order.amount > amount.size()", "order.amount > total.size()"],
  ['r"\\" == amount && """a "amount" b""" != amount', 'r"\\" == total && """a "amount" b""" != total'],
  ["amount(amount)", "amount(total)"],
])("a rename changes only the variable in %s", (when, expected) => {
  const pipeline = { ...replies, nodes: [{ ...route, branches: [{ when, next: "end" }] }] };
  expect(renameValue("amount", "total")(pipeline).nodes[0]?.branches?.[0]?.when).toBe(expected);
});

test.each([
  ["amount", "order-total", "amount > 1", 'value("order-total") > 1'],
  ["amount", "größe", "amount.size() > 1", 'value("größe").size() > 1'],
  ["amount", "in", 'value("amount") > amount', 'value("in") > value("in")'],
  [
    "order-total",
    "total",
    `value( 'order-total' ) > 1 && q == 'value("order-total")'`,
    `total > 1 && q == 'value("order-total")'`,
  ],
])("a gate still reads %s as %s", (from, to, when, expected) => {
  const pipeline = { ...replies, nodes: [{ ...route, branches: [{ when, next: "end" }] }] };
  expect(renameValue(from, to)(pipeline).nodes[0]?.branches?.[0]?.when).toBe(expected);
});

test("a rename notes the published name, however often it is repeated", () => {
  const rename = (...names: string[]) =>
    names.reduce(
      (last, to) => renameValue(last.inputs[0]?.name ?? "", to, ["q"])(last),
      fromPrompt("p", asking("{{q}}")),
    );
  expect(rename("a", "b").inputs).toEqual([{ name: "b", renamed_from: "q" }]);
  expect(rename("a", "q").inputs).toEqual([{ name: "q" }]);
});

test("a field that is switched away and back is as it was", () => {
  const stash: FieldStash = new Map();
  const field: PipelineField = {
    name: "a",
    type: "select",
    options: ["x"],
    source: "llm",
    prompt: "p",
    tool_history: true,
    editable: true,
  };
  const asked = switchField(stash, field, withSource(field, "input", "new"));
  const retyped = switchField(stash, asked, withType(asked, "number"));
  expect(retyped).toEqual({ name: "a", type: "number", source: "input" });
  const generated = switchField(stash, retyped, withSource(retyped, "llm", "new"));
  expect(switchField(stash, generated, withType(generated, "select"))).toEqual(field);
});

test("a rename reaches messages and fixed arguments", () => {
  const bound = (fixed: Record<string, string>) => [{ endpoints: [{ endpoint: "shop", fixed }] }];
  const prompt = { ...asking("{{ order.id }} {{orders}} order"), bindings: bound({ id: "{{order}}", board: "k" }) };
  const renamed = renameValue("order", "sale")(fromPrompt("p", prompt));
  expect(renamed.inputs).toEqual([{ name: "sale", type: "json" }, { name: "orders" }]);
  expect(renamed.nodes[0]?.fields?.[0]?.prompt).toEqual({
    ...asking("{{sale.id}} {{orders}} order"),
    bindings: bound({ id: "{{sale}}", board: "k" }),
  });
});

test("a prompt's pipeline gives its field a free name, and no input for the review's reason", () => {
  const { inputs, nodes } = fromPrompt("p", asking("{{answer}} {{review_reason}}"), "grader@2");
  expect(inputs).toEqual([{ name: "answer" }]);
  expect(nodes[0]?.fields).toMatchObject([{ name: "answer_2", prompt: "grader@2" }]);
});

test("a field may read the inputs and what comes before it", () => {
  const names = (...selection: Parameters<typeof variablesAt>) => variablesAt(...selection).map(({ name }) => name);
  expect(names(replies, draft, 1)).toEqual(["question", "amount", "answer", "review_reason"]);
  expect(names(replies, check)).toEqual(["question", "amount", "answer", "tone", "review_reason"]);
  expect(nameFault("größe", [])).toBeUndefined();
  expect(nameFault("2nd", [])).toMatch("Start with a letter");
});

test("a change of type or source drops what no longer belongs", () => {
  expect(withType(tone, "rating")).toEqual({ name: "tone", type: "rating", source: "input" });
  expect(withSource(answer, "input", "p")).toEqual({ name: "answer", type: "long_text", source: "input" });
});

test("the preview hides a field that waits for the person, until a later node", () => {
  const first = { ...draft, fields: [answer, tone, llm("reply", "{{tone}}"), llm("gist", "{{reply}}")] };
  const pipeline = { ...replies, nodes: [first, route, check] };
  const reads = ({ prompt }: PipelineField) => readsOf(typeof prompt === "object" ? prompt : undefined);
  const uses = (node: typeof first | typeof check) =>
    previewOf(pipeline, node, {}, reads).map(({ name, use }) => `${use} ${name}`);
  expect(uses(first)).toEqual(["read question", "read amount", "correct answer", "fill tone"]);
  expect(uses(check).slice(2)).toEqual(["correct answer", "read tone", "read reply", "read gist"]);
});

test("a trial reads each sample value by its type", () => {
  const { values } = trialOf(answer, variablesAt(replies, draft), { question: "007", amount: "7.5", other: "x" });
  expect(values).toEqual({ question: "007", amount: 7.5 });
});

test("a fault is found by its whole path, and worded with names", () => {
  const fault = { location: "nodes[0].fields[1].options", message: "a select needs at least one" };
  expect(selectionAt(fault.location)).toEqual({ node: 0, field: 1 });
  expect(faultAt([fault], "nodes[0].fields[1]")).toBe("A select needs at least one");
  expect(faultAt([fault], "nodes[0].field")).toBeUndefined();
  expect(describeFault(replies, fault)).toBe("draft › tone › options: a select needs at least one");
});

test("the layout goes downwards, steps aside for an edge, and keeps a position", () => {
  const at = Object.fromEntries(layOut(replies.nodes));
  const heights = ["draft", "route", "check", "end"].map((id) => at[id]?.y ?? Number.NaN);
  expect(heights.slice(1).map((y, i) => y > Number(heights[i]))).toEqual([true, true, true]);
  expect(at.check?.x).toBeGreaterThan(cardWidth / 2);
  expect(layOut([{ ...draft, position: { x: 5, y: 7 } }, route, check]).get("draft")).toEqual({ x: 5, y: 7 });
});

test("the layout gives a place of its own to each node of a faulty graph", () => {
  const positions = layOut([draft, { ...route, next: "draft" }, check, { id: "stray", kind: "review" }]);
  expect(new Set([...positions.values()].map(({ x, y }) => `${x} ${y}`)).size).toBe(6);
});

test("YAML gives the pipeline back, and other text is refused", () => {
  expect(fromYAML(toYAML(replies), "Pipeline")).toEqual(replies);
  expect(() => fromYAML("model: demo/scripted", "Pipeline")).toThrow("not a pipeline document");
});

test("a variable of several words gets an input whose name is legal", () => {
  const { inputs } = fromPrompt("p", asking("{{Customer Name}} {{2nd line}} {{items[0]}} \\{{text}}"));
  expect(inputs).toEqual([{ name: "customer_name" }, { name: "_2nd_line" }, { name: "items", type: "json" }]);
});

import { expect, test } from "vitest";
import { cases } from "../../../../internal/project/prompt/testdata/templates.json";
import { escapeText, mapArguments, pathOf, usesIn } from "./template";

test("the server's table of templates has cases", () => {
  expect(cases.length).toBeGreaterThan(10);
});

test.each(cases)("finds what the server does in $template", ({ template, reads }) => {
  expect([...new Set(usesIn(template).map(({ name }) => name))]).toEqual(reads);
  expect(usesIn(escapeText(template))).toEqual([]);
});

test("escapes only what would not be sent as it is", () => {
  expect(escapeText(String.raw`{{a b}} C:\{{dir}} {{#each}} \{{/each}} \n`)).toBe(
    String.raw`\{{a b}} C:\\\{{dir}} {{#each}} \\\{{/each}} \n`,
  );
  expect(mapArguments('{"q": "{{a}}"}', escapeText)).toBe(String.raw`{"q":"\\{{a}}"}`);
  expect(mapArguments("{{a}} is cut", escapeText)).toBe(String.raw`\{{a}} is cut`);
});

test("takes a variable apart", () => {
  expect(pathOf('order.lines[0]["unit. price"]')).toEqual(["order", "lines", "0", "unit. price"]);
});

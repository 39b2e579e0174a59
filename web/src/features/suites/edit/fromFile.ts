import type { Schemas } from "@/api/client";
import { type PromptDocument, unlessBlank, variablesOf } from "@/domain/prompts/document";
import { pathOf } from "@/domain/prompts/template";
import type { Charset } from "@/domain/rows/charsets";
import { toolName } from "@/domain/tools/toolForm";

export const matches = [
  { value: "contains", label: "Contain it" },
  { value: "equals", label: "Be exactly it" },
] as const;

/** What a person has chosen about a file of rows. An empty text is no column. */
export type Reading = {
  charset?: Charset;
  sheet?: string;
  /** By the prompt's variable, where its name does not find the right one. */
  columns: Record<string, string>;
  expected: string;
  match: (typeof matches)[number]["value"];
  tag: string;
};

/** Lists the variables for which a prompt needs a column. The parts of one, as in {{order.id}}, share it. */
export function columnVariables(prompt: PromptDocument): string[] {
  return [...new Set(variablesOf(prompt).map((name) => pathOf(name)[0] ?? name))];
}

/**
 * Returns a suite's `rows`, but for their file. `mapping` has the columns that the server has found for the prompt's
 * `variables`. A heading may be any text, so the expected answer and the tag get variables of their own.
 */
export function rowsOf(
  reading: Reading,
  mapping: Record<string, string>,
  variables: string[],
): Omit<Schemas["SuiteRows"], "file"> {
  const columns = { ...reading.columns };
  function template(heading: string, role: string): string {
    let name = Object.keys(mapping).find((variable) => mapping[variable] === heading && variables.includes(variable));
    if (name === undefined) {
      name = role;
      while (variables.includes(name)) {
        name += "_";
      }
      columns[name] = heading;
    }
    return `{{${name}}}`;
  }

  const expected = reading.expected && template(reading.expected, "expected");
  const tag = reading.tag && template(reading.tag, "tag");
  const answer = reading.match === "equals" ? { equals: expected } : { contains: [expected] };
  return {
    charset: reading.charset,
    sheet: reading.sheet,
    columns: unlessBlank(columns),
    tags: tag ? [tag] : undefined,
    expect: expected ? { answer } : undefined,
  };
}

/** Returns a mock for each of a prompt's own tools, by which the prompt's model makes up its results. */
export function simulatedTools({ model, tools = [] }: PromptDocument): Schemas["SuiteMock"][] {
  return tools.map((tool) => ({ tool: toolName(tool), simulate: { model } }));
}

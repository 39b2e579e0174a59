import { postWithCurl } from "./curl";

/** A request to a saved prompt, as OpenAI's clients make it. */
export type ModelCall = { origin: string; project: string; model: string; variables: Record<string, string> };

const messages = [{ role: "user", content: "Hello" }];

/** JSON's strings are also those of Python and JavaScript. */
const literal = JSON.stringify;

function withVariables({ variables }: ModelCall, line: (value: string) => string): string[] {
  const members = Object.entries(variables).map(([name, value]) => `${literal(name)}: ${literal(value)}`);
  return members.length > 0 ? [line(`{${members.join(", ")}}`)] : [];
}

/** A header cannot hold every name that a project can have. */
function projectOption({ project }: ModelCall): string {
  return literal(encodeURIComponent(project));
}

export function inPython(call: ModelCall): string {
  return [
    "import os",
    "from openai import OpenAI",
    "",
    "client = OpenAI(",
    `    base_url=${literal(`${call.origin}/v1`)},`,
    '    api_key=os.environ["TOOLROOM_TOKEN"],',
    `    project=${projectOption(call)},`,
    ")",
    "completion = client.chat.completions.create(",
    `    model=${literal(call.model)},`,
    '    messages=[{"role": "user", "content": "Hello"}],',
    ...withVariables(call, (value) => `    extra_body={"variables": ${value}},`),
    ")",
    "print(completion.choices[0].message.content)",
    "",
  ].join("\n");
}

export function inJavaScript(call: ModelCall): string {
  return [
    'import OpenAI from "openai";',
    "",
    "const client = new OpenAI({",
    `  baseURL: ${literal(`${call.origin}/v1`)},`,
    "  apiKey: process.env.TOOLROOM_TOKEN,",
    `  project: ${projectOption(call)},`,
    "});",
    "const completion = await client.chat.completions.create({",
    `  model: ${literal(call.model)},`,
    '  messages: [{ role: "user", content: "Hello" }],',
    ...withVariables(call, (value) => `  variables: ${value},`),
    "});",
    "console.log(completion.choices[0].message.content);",
    "",
  ].join("\n");
}

export function inCurl({ origin, project, model, variables }: ModelCall): string {
  return postWithCurl(`${origin}/v1/chat/completions?${new URLSearchParams({ project })}`, {
    model,
    messages,
    variables,
  });
}

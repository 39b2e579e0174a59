import { postWithCurl } from "./curl";

/** A request to a saved prompt, as the clients of model APIs make it. */
export type ModelCall = { origin: string; project: string; model: string; variables: Record<string, string> };

/** What the code for one API is made of. Python and JavaScript spell its method and its answer alike. */
type Api = {
  label: string;
  maker: keyof typeof makers;
  path: string;
  method: string;
  request: Record<string, string | number | Record<string, string>[]>;
  result: string;
  answer: string;
};

const makers = {
  openai: { client: "OpenAI", npm: "openai", base: "/v1" },
  anthropic: { client: "Anthropic", npm: "@anthropic-ai/sdk", base: "" },
};

const messages = [{ role: "user", content: "Hello" }];

export const apis = {
  chat: {
    label: "Chat Completions",
    maker: "openai",
    path: "/v1/chat/completions",
    method: "chat.completions.create",
    request: { messages },
    result: "completion",
    answer: "choices[0].message.content",
  },
  responses: {
    label: "Responses",
    maker: "openai",
    path: "/v1/responses",
    method: "responses.create",
    request: { input: "Hello" },
    result: "response",
    answer: "output_text",
  },
  messages: {
    label: "Anthropic Messages",
    maker: "anthropic",
    path: "/v1/messages",
    method: "messages.create",
    request: { max_tokens: 4096, messages },
    result: "message",
    answer: "content[0].text",
  },
} satisfies Record<string, Api>;

/** JSON's strings, numbers, lists and objects are also those of Python and JavaScript. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(([name, member]) => `${literal(name)}: ${literal(member)}`);
  return `{${members.join(", ")}}`;
}

function variablesOf({ variables }: ModelCall): Pick<ModelCall, "variables"> | undefined {
  return Object.keys(variables).length > 0 ? { variables } : undefined;
}

/** A header cannot hold every name that a project can have. */
function projectOption({ project }: ModelCall): string {
  return literal(encodeURIComponent(project));
}

export function inPython(api: Api, call: ModelCall): string {
  const { client, base } = makers[api.maker];
  const extra = variablesOf(call);
  const request = { model: call.model, ...api.request, ...(extra && { extra_body: extra }) };
  return [
    "import os",
    `from ${api.maker} import ${client}`,
    "",
    `client = ${client}(`,
    `    base_url=${literal(call.origin + base)},`,
    '    api_key=os.environ["TOOLROOM_TOKEN"],',
    api.maker === "openai"
      ? `    project=${projectOption(call)},`
      : `    default_query=${literal({ project: call.project })},`,
    ")",
    `${api.result} = client.${api.method}(`,
    ...Object.entries(request).map(([name, value]) => `    ${name}=${literal(value)},`),
    ")",
    `print(${api.result}.${api.answer})`,
    "",
  ].join("\n");
}

export function inJavaScript(api: Api, call: ModelCall): string {
  const { client, npm, base } = makers[api.maker];
  const request = { model: call.model, ...api.request, ...variablesOf(call) };
  return [
    `import ${client} from ${literal(npm)};`,
    "",
    `const client = new ${client}({`,
    `  baseURL: ${literal(call.origin + base)},`,
    "  apiKey: process.env.TOOLROOM_TOKEN,",
    api.maker === "openai"
      ? `  project: ${projectOption(call)},`
      : `  defaultQuery: ${literal({ project: call.project })},`,
    "});",
    `const ${api.result} = await client.${api.method}({`,
    ...Object.entries(request).map(([name, value]) => `  ${name}: ${literal(value)},`),
    "});",
    `console.log(${api.result}.${api.answer});`,
    "",
  ].join("\n");
}

export function inCurl(api: Api, { origin, project, model, variables }: ModelCall): string {
  return postWithCurl(`${origin}${api.path}?${new URLSearchParams({ project })}`, { model, ...api.request, variables });
}

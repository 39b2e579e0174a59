// The documents and the model's replies that many tests set up.

/** The messages of a prompt that is one message of the user's. */
export function asking(content: string) {
  return [{ role: "user", content }];
}

/** A step of a scripted reply, which calls a tool with some arguments. */
export function calling(tool: string, values: object = {}) {
  return { call: tool, with: JSON.stringify(values) };
}

/** A pipeline's field that a prompt generates. */
export function llmField(name: string, prompt: object | string, more = {}) {
  return { name, type: "long_text", source: "llm", prompt, ...more };
}

/** A pipeline's field that a person fills in. */
export function inputField(name: string, type: string, more = {}) {
  return { name, type, source: "input", ...more };
}

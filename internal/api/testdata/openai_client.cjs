// Talks to the served prompts of served_clients_test.go, and prints what came of it.

const { OpenAI } = require("openai");

async function main() {
  const client = new OpenAI();
  const report = { models: (await client.models.list()).data.map(({ id }) => id), texts: [], tokens: [], errors: [] };

  const ask = { name: "ask", parse: JSON.parse, function: ({ n }) => n + 1 };
  const runner = client.chat.completions.runTools({
    model: "agent",
    messages: [{ role: "user", content: "Hello" }],
    tools: [{ type: "function", function: ask }],
    stream: true,
    stream_options: { include_usage: true },
  });
  runner.on("content.done", ({ content }) => report.texts.push(content));
  runner.on("chatCompletion", ({ usage }) => report.tokens.push(usage.total_tokens));
  await runner.done();

  for (const [model, stream] of [
    ["agent", false],
    ["agent", true],
    ["unknown", false],
  ]) {
    const reply = client.chat.completions.create({ model, messages: [{ role: "user", content: "Fail" }], stream });
    await reply.then((chunks) => Array.fromAsync(chunks)).catch((error) => report.errors.push(error.code));
  }
  console.log(JSON.stringify(report));
}

main();

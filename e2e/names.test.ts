import { asking } from "./documents";
import { expect, expectValue, field, press, test } from "./harness";

const prompt = { model: "demo/scripted", messages: asking("Hello") };

test.for(["new", "a%2Fb?#.js"])("a pipeline and a prompt can be called %s", async (name, { page, toolroom }) => {
  const fields = ["constructor", "__proto__"].map((name) => ({ name, type: "short_text", source: "input" }));
  await toolroom.api("POST /pipelines", { name, inputs: ["q"], nodes: [{ id: "n", kind: "subtask", fields }] });
  await toolroom.api(`POST /pipelines/${encodeURIComponent(name)}/tasks?wait=1m`, [{ q: "Where?" }]);
  await toolroom.api("POST /prompts", { name, ...prompt });
  for (const section of ["prompts", "pipelines"]) {
    await page.goto(`/${section}`);
    await page.getByRole("table").getByRole("link", { name, exact: true }).click();
    await page.getByRole("heading", { name, exact: true }).waitFor();
    await page.reload();
    await page.getByRole("heading", { name, exact: true }).waitFor();
  }
  await page.getByRole("link", { name: "Row 1", exact: true }).waitFor();

  await page.goto("/queue");
  await field(page, "Pipeline").selectOption(name);
  await expectValue(field(page, "Pipeline")).toBe(name);
  await page.reload();
  await press(page, "Start working");
  await field(page, "constructor").fill("one");
  await field(page, "__proto__").fill("two");
  await press(page, "Submit");
  await page.getByText("Nothing is waiting for you").waitFor();
  const tasks = await toolroom.api(`GET /pipelines/${encodeURIComponent(name)}/tasks`);
  expect(JSON.stringify(tasks)).toContain('"constructor":"one","__proto__":"two"');
});

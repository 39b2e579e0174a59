import { inputField } from "./documents";
import { chooseFile } from "./explorer";
import { button, checkScreen, choose, downloaded, expect, expectText, field, press, submit, test } from "./harness";
import { openPrompt } from "./workbench/page";

const id = "12345678901234567891";

test("an id of 20 digits is shown whole in an upload, beside a key named __proto__", async ({ page, toolroom }) => {
  await toolroom.api("POST /pipelines", {
    name: "orders",
    inputs: ["order"],
    nodes: [{ id: "reply", kind: "subtask", fields: [inputField("answer", "long_text")] }],
  });
  await page.goto("/pipelines/orders");
  await press(page, "Upload rows");
  await chooseFile(page, `{"order": ${id}, "__proto__": {"ids": [${id}]}}\n`, "rows.jsonl");
  const table = page.getByRole("dialog").getByRole("table");
  await expectText(table).toMatch(new RegExp(`order\\s+__proto__\\s+${id}\\s+\\{"ids":\\[${id}\\]\\}`));
  await checkScreen(page, "upload-long-id");
});

test("an id of 20 digits survives YAML and a save, and is no change to an equal draft", async ({ page, toolroom }) => {
  const parameters = { type: "object", properties: { order: { const: 7 } } };
  const schema = { name: "find", description: "Finds an order", parameters };
  const { save } = await openPrompt(page, toolroom, { tools: [{ type: "function", definition: { schema } }] });
  const exportYAML = () => downloaded(page, () => choose(page, "More actions", "Export as YAML"));
  async function importYAML(yaml: string) {
    await choose(page, "More actions", "Import YAML");
    await field(page, "Prompt document").fill(yaml);
    await submit(page, "Import");
  }

  await importYAML((await exportYAML()).replace("const: 7", `const: ${id}`));
  await save(2);
  await page.reload();
  const yaml = await exportYAML();
  expect(yaml).toContain(`const: ${id}\n`);

  await importYAML(yaml);
  expect(await button(page, "Save").isEnabled()).toBe(false);
  await importYAML(yaml.replace(id, "12345678901234567892"));
  await expect.poll(() => button(page, "Save").isEnabled()).toBe(true);
});

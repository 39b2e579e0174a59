import type { Page } from "playwright-core";
import { buildPipeline, openItem, publish } from "./builder";
import { calling } from "./documents";
import { exportTasks, openTask, uploadCSV } from "./explorer";
import { expect, expectValue, field, fill, mcpServer, press, startBackend, submit, test, withPython } from "./harness";
import { sheet } from "./queue";
import { scripted, scriptModel } from "./workbench/model";

const lookUp = { call: "find_order", with: '{"id":"007"}' };
const compute = (code: string) => calling("run_code", { code });

/** Takes the one item of a person's queue, which must show a text and no sign of tools. */
async function takeItem(page: Page, text: string) {
  await page.getByRole("table", { name: "Available" }).waitFor();
  await press(page, "Start working");
  await sheet(page).getByText(text).waitFor();
  expect(await page.getByRole("main").innerText()).not.toMatch(/tool|find_order|run_code|unit_price/i);
}

async function finishItem(page: Page, button: string) {
  await press(page, button);
  await page.getByText("Nothing is waiting for you").waitFor();
}

test.override({ flags: withPython });

test("a row goes through tools, a tasker and a reviewer to the export", async ({ page, member, toolroom }) => {
  const shop = await startBackend(mcpServer([{ name: "find_order", call: () => '{"units":3,"unit_price":14}' }]));
  const requests = await scriptModel(
    toolroom,
    ...[[lookUp], [compute("print(3 * 14)")], ["You owe 42 euros."]],
    ...[[compute("print(3 * 14 + 5)")], ["You owe 47 euros."]],
  );

  await page.goto("/servers");
  await press(page, "Add Tool Endpoint");
  await fill(page, { Name: "shop", "Server URL": shop.url });
  await submit(page, "Add endpoint");
  await buildPipeline(page, {
    name: "invoices",
    input: "question",
    message: "{{question}} {{review_reason}}",
    endpoints: ["shop", "Platform Tools"],
  });
  await openItem(page, "subtask");
  await openItem(page, "answer");
  await page.getByRole("combobox", { name: "Model" }).click();
  await page.getByRole("option", { name: scripted, exact: true }).click();
  await publish(page, 2);
  await uploadCSV(page, "ticket,question\n007,What do I owe?\n");

  const [tasker, reviewer] = [await member("tasker"), await member("reviewer")];
  await tasker.goto("/");
  await takeItem(tasker, "You owe 42 euros.");
  await fill(tasker, { note: "Looks right" });
  await finishItem(tasker, "Submit");

  await reviewer.goto("/");
  await takeItem(reviewer, "Looks right");
  await fill(reviewer, { Reason: "Shipping is missing" });
  await finishItem(reviewer, "Fail");

  await takeItem(tasker, "You owe 47 euros.");
  await tasker.getByText("Shipping is missing").waitFor();
  expect(JSON.stringify(requests.at(-1)?.messages)).toContain("What do I owe? Shipping is missing");
  await expectValue(field(tasker, "note")).toBe("Looks right");
  await fill(tasker, { note: "With shipping" });
  await finishItem(tasker, "Submit");

  await takeItem(reviewer, "With shipping");
  await finishItem(reviewer, "Pass");

  const calls = (await openTask(page, 1)).getByRole("region", { name: /^Tool call / });
  await expect
    .poll(() => calls.allInnerTexts())
    .toEqual([
      expect.stringMatching(/find_order.*"007".*"unit_price": 14/s),
      expect.stringMatching(/run_code.*print\(3 \* 14\).*\b42\b/s),
      expect.stringMatching(/run_code.*print\(3 \* 14 \+ 5\).*\b47\b/s),
    ]);

  const exported = await exportTasks(page, "CSV");
  expect(exported).toMatch(/What do I owe\?,007,You owe 47 euros\.,With shipping,.*,finished,.*,passed,/);
});

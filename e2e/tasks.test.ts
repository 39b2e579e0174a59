import { openItem, publish } from "./builder";
import { asking, calling, inputField } from "./documents";
import { exportTasks, openTab, openTask } from "./explorer";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  expect,
  expectText,
  expectToast,
  expectValue,
  field,
  fill,
  filter,
  press,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { sheet } from "./queue";
import { gate, scripted, scriptModel } from "./workbench/model";

const generated = (name: string, content: string, more = {}, prompt = {}) => ({
  name,
  type: "long_text",
  source: "llm",
  prompt: { model: scripted, messages: asking(content), ...prompt },
  ...more,
});
const note = inputField("note", "short_text");
const draft = (next: string, ...fields: object[]) => ({ id: "draft", kind: "subtask", next, fields });

function publishOrders(toolroom: Toolroom, ...nodes: object[]) {
  return toolroom.api("POST /pipelines", { name: "orders", inputs: ["question"], nodes });
}

function upload(toolroom: Toolroom, ...questions: string[]) {
  const rows = questions.map((question) => ({ question }));
  return toolroom.api<{ id: string }>("POST /pipelines/orders/tasks?wait=1m&concurrency=1", rows);
}

test("on a phone, a rework keeps a correction, and the last Fail asks first", async ({ page, toolroom }) => {
  const slow = gate();
  await scriptModel(toolroom, ["It ships soon."], ["Shipping"], ["Friday"], [slow.opened, "It ships on Monday."]);
  const fields = [generated("answer", "{{question}}", { editable: true }), generated("title", "{{answer}}"), note];
  const check = { id: "check", kind: "review", on_fail: "draft", max_reworks: 1, self_review: true };
  await publishOrders(toolroom, draft("check", ...fields), check);
  const batch = await upload(toolroom, "Where is the parcel that I ordered for my mother's birthday, three weeks ago?");
  await asPhone(page);
  await page.goto("/queue");
  const item = page.getByRole("link", { name: "Where is the parcel" });
  await checkPhone(page, "queue", button(page, "Start working"), field(page, "Pipeline"), page.locator("li time"));
  await item.click();
  await press(page, "Claim");
  await fill(page, { answer: "It ships on Friday.", note: "Asked the depot" });
  await checkPhone(page, "queue-subtask", button(page, "Submit"), button(page, "Release"));
  await press(page, "Submit");

  await sheet(page).getByText("This is stale").waitFor();
  await field(page, "Reason").fill("The note is vague");
  await page.getByLabel("drop the correction of answer").waitFor();
  await checkPhone(page, "queue-review", ...["Skip", "Release", "Fail", "Pass"].map((name) => button(page, name)));
  await press(page, "Fail");
  await expectToast(page, "You failed it");
  await toolroom.api(`GET /batches/${batch.id}?wait=1m`);

  await page.goto("/queue");
  await page.getByRole("button", { name: /Start working|Continue/ }).click();
  await expectValue(field(page, "answer")).toBe("It ships on Friday.");
  await field(page, "note").fill("Depot says Monday");
  await checkPhone(page, "queue-rework");
  await press(page, "Generate answer anew");
  await sheet(page).getByText("being generated anew").waitFor();
  slow.open();
  await expectValue(field(page, "answer")).toBe("It ships on Monday.");
  await expectValue(field(page, "note")).toBe("Depot says Monday");
  await press(page, "Submit");

  await sheet(page).getByText("That quarantines this task.").waitFor();
  await field(page, "Reason").fill("Still vague");
  await press(page, "Fail");
  await checkPhone(page, "queue-quarantine", button(page, "Quarantine"));
  await submit(page, "Quarantine");
  await page.getByText("Nothing is waiting for you").waitFor();

  await page.getByRole("radio", { name: "Submitted" }).check();
  await expect.poll(() => item.count()).toBe(4);
  await item.last().click();
  await expectText(page.getByRole("definition").nth(1)).toMatch(/^It ships on Friday\.\s+Original\s+It ships soon\.$/);
});

test("a lone owner is told how their own work can be reviewed", async ({ page, toolroom }) => {
  await publishOrders(toolroom, draft("check", note), { id: "check", kind: "review" });
  await upload(toolroom, "Where is it?");
  await page.goto("/queue");
  await press(page, "Start working");
  await field(page, "note").fill("Here");
  await press(page, "Submit");
  await page.getByText("1 review of orders must be done by someone else").waitFor();
  await checkScreen(page, "queue-own-work");

  await page.getByRole("link", { name: "Builder" }).click();
  await openItem(page, "check");
  await page.getByRole("switch", { name: "People may review their own work" }).check();
  await publish(page, 2);
  await submit(page, "Move tasks");
  await page.goto("/queue");
  await page.getByRole("link", { name: "Where is it?" }).waitFor();
});

test("the Explorer shows versions, stale values and skips, and searches calls", async ({ page, toolroom }) => {
  const weather = (city: string) => [calling("lookup", { city })];
  const rows = [weather("Oslo"), ["Rain"], ["Wet"], weather("Lima"), ["Sun"], ["Dry"]];
  await scriptModel(toolroom, ...rows, ["Snow"], 400);
  const tools = [{ name: "lookup", description: "The weather", parameters: { type: "object", required: ["country"] } }];
  const version = (content: string) =>
    publishOrders(
      toolroom,
      draft("end", generated("answer", content, {}, { tools }), generated("title", "{{answer}}")),
    );
  await version("{{question}}");
  await upload(toolroom, "Oslo?", "Lima?");
  await version("Again: {{question}}");

  await page.goto("/pipelines/orders");
  await field(page, "Select all that match").check();
  await press(page, "Generate again");
  await submit(page, "Generate again");
  await page.getByRole("table").getByText("Not redone").waitFor();
  await field(page, "Select all that match").check();
  await press(page, "Move to latest");
  await submit(page, "Move to latest");
  await expectText(page.getByRole("list", { name: "Why tasks were skipped" })).toBe("2 tasks: It has ended");
  await checkScreen(page, "explorer-versions");
  await expectText(await openTask(page, 2)).toMatch(/Finished[\s\S]*was not generated again[\s\S]*Sun/);
  await expectText(await openTask(page, 1)).toMatch(/answer · from version 2\s+Snow\s+title · from version 1\s+Stale/);
  await checkScreen(page, "explorer-stale");

  await filter(page, "Version of a field", "answer_version=2");
  await page.getByText("1 task", { exact: true }).waitFor();
  const exported = JSON.parse(await exportTasks(page, "JSON Lines"));
  expect(exported).toMatchObject({ answer: "Snow", version: 1, answer_version: 2, title_version: 1, flags: "stale" });

  await openTab(page, "Tool calls");
  await page.getByLabel("Search arguments and results").fill("lima");
  await page.getByText("1 call", { exact: true }).waitFor();
  await checkScreen(page, "explorer-call-search");
  expect(JSON.parse(await exportTasks(page, "JSON Lines"))).toMatchObject({ arguments: { city: "Lima" } });
});

test("the Builder takes any legal name, and keeps what a switch sets aside", async ({ page, toolroom }) => {
  await scriptModel(toolroom, ["Yes"], ["No"]);
  const reviews = ["first", "second", "third"].map((id, i, all) => ({
    id,
    kind: "review",
    on_fail: "draft",
    next: all[i + 1],
  }));
  const route = { id: "route", kind: "gate", next: "first", branches: [{ when: "amount > 1000", next: "end" }] };
  const answer = generated("answer", "{{amount}}", { editable: true });
  const inputs = [{ name: "amount", type: "number" }];
  await toolroom.api("POST /pipelines", { name: "new", inputs, nodes: [draft("route", answer), route, ...reviews] });
  await toolroom.api("POST /pipelines/new/tasks?wait=1m&concurrency=1", [{ amount: 5 }, { amount: 5000 }]);
  await page.goto("/pipelines");
  await page.getByRole("link", { name: "new", exact: true }).click();
  await page.getByRole("link", { name: "Row 1", exact: true }).waitFor();

  await page.getByRole("link", { name: "Builder" }).click();
  const labels = page.locator(".react-flow__edge-textwrapper").filter({ hasText: "fail" });
  await expect.poll(() => labels.count()).toBe(3);
  const boxes = await labels.evaluateAll((all) => all.map((label) => label.getBoundingClientRect().toJSON()));
  expect(boxes.slice(1).map(({ left }, i) => left > boxes[i].right)).toEqual([true, true]);
  const canvas = await page
    .getByRole("region", { name: "Canvas" })
    .evaluate((all) => all.getBoundingClientRect().right);
  expect(boxes[2].right).toBeLessThan(canvas);
  const branch = page.getByLabel("route branches to end").locator("path.react-flow__edge-path");
  const cardsCrossed = await branch.evaluate((path: SVGPathElement) => {
    const points = Array.from({ length: 97 }, (_, i) =>
      path.getPointAtLength((path.getTotalLength() * (i + 2)) / 100).matrixTransform(path.getScreenCTM() ?? undefined),
    );
    return [...document.querySelectorAll(".react-flow__node")]
      .map((card) => card.getBoundingClientRect())
      .filter((box) => points.some(({ x, y }) => box.left < x && x < box.right && box.top < y && y < box.bottom))
      .length;
  });
  expect(cardsCrossed).toBe(0);
  await checkScreen(page, "builder-failures");

  await fill(page, { "Name of input 1": "order-total" });
  await openItem(page, "route");
  await expectValue(field(page, "When")).toBe('value("order-total") > 1000');
  await page.getByRole("group", { name: "Subtask draft" }).click();
  await openItem(page, "answer");
  await page.getByRole("switch", { name: "Tool History" }).check();
  await field(page, "Source").selectOption("input");
  await press(page, "Back to the node");
  await openItem(page, "answer");
  await field(page, "Source").selectOption("llm");
  for (const name of ["Tool History", "Editable"]) {
    expect(await page.getByRole("switch", { name }).isChecked()).toBe(true);
  }
  await page.getByText("generated without Tool History show no calls").waitFor();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("reply");
  await checkScreen(page, "builder-history");

  await publish(page, 2);
  await press(page, "Move tasks");
  await expectText(page.getByRole("dialog")).toMatch(/Moved 1 task to version 2[\s\S]*1 task: It has ended/);
  await checkScreen(page, "builder-moved");
  await submit(page, "Done");
  await page.goto("/queue");
  await press(page, "Start working");
  await expectValue(field(page, "reply")).toBe("Yes");
  await expectText(sheet(page)).toMatch(/order-total\s+5[\s\S]*generated before Tool History was on/);
});

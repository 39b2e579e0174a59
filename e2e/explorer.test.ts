import { asking, inputField, llmField } from "./documents";
import { exportTasks, openTab, openTask, uploadCSV } from "./explorer";
import {
  checkScreen,
  expect,
  expectText,
  expectToast,
  field,
  press,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { weatherTool } from "./workbench/page";

/** Publishes a pipeline whose note looks up the weather, and is then reviewed. */
function publish(toolroom: Toolroom, url: string) {
  const messages = asking("What is the weather in {{city}}?");
  const prompt = { model: "demo/scripted", messages, tools: [weatherTool({ request: { method: "get", url } })] };
  const note = { name: "note", type: "long_text", source: "llm", editable: true, prompt };
  const nodes = [
    { id: "draft", kind: "subtask", fields: [note], next: "check" },
    { id: "check", kind: "review" },
  ];
  return toolroom.api("POST /pipelines", { name: "trips", inputs: ["city"], nodes });
}

async function review(toolroom: Toolroom, answer: object) {
  const { assignment } = await toolroom.api<{ assignment: { id: string } }>("POST /assignments/next?kind=review");
  await toolroom.api(`POST /assignments/${assignment.id}/submit`, answer);
}

test("a viewer finds every value, review and call of a task, and exports a filter", async ({ member, toolroom }) => {
  const backend = await startBackend(({ url }, response) => {
    const city = url.searchParams.get("location");
    response.statusCode = city === "Atlantis" ? 404 : 200;
    return { sky: city === "Lima" ? "fog ".repeat(100_000) : "sleet" };
  });
  await publish(toolroom, backend.url);
  for (const [i, city] of ["Oslo", "Atlantis", "Lima"].entries()) {
    await toolroom.api("POST /pipelines/trips/tasks?wait=30s", [{ city, booking: `00${i}` }]);
  }
  await review(toolroom, { pass: true, fields: { note: "Bring a coat." } });
  await review(toolroom, { pass: false, reason: "There is no such city." });

  const page = await member("viewer");
  await page.goto("/pipelines/trips");
  await page.getByRole("link", { name: "Row 1" }).first().click();
  const task = page.getByRole("complementary", { name: "Task" });
  const call = page.getByRole("region", { name: "Tool call get_weather" });
  await expectText(task).toMatch(/Bring a coat\.\s+Before it was corrected[\s\S]*sleet[\s\S]*000[\s\S]*Passed/);
  await expectText(call).toMatch(/"Oslo"[\s\S]*1 attempt · [\s\S]*"sleet"/);
  expect(await page.getByRole("checkbox").or(page.getByText("Upload rows")).count()).toBe(0);
  await checkScreen(page, "task");

  await page.keyboard.press("j");
  await expectText(task).toMatch(/Quarantined[\s\S]*There is no such city\.[\s\S]*404/);
  await page.keyboard.press("ArrowDown");
  await call.getByText("Truncated").waitFor();
  await page.reload();
  await task.getByRole("link", { name: "Open the run" }).click();
  await page.getByRole("link", { name: "Open the task" }).click();
  await expectText(call).toContain("Lima");
  await page.keyboard.press("Escape");
  await task.waitFor({ state: "detached" });

  await field(page, "Flag").selectOption("tool_error");
  await page.getByText("1 task", { exact: true }).waitFor();
  const [header, ...rows] = (await exportTasks(page, "CSV")).trim().split("\r\n");
  expect(header).toContain("city,booking,note");
  expect(rows).toEqual([expect.stringMatching(/^Atlantis,001,/)]);
  await press(page, "Clear filters");
  await page.getByText("3 tasks", { exact: true }).waitFor();
  await field(page, "Search the values").fill("COAT");
  await page.waitForURL(/search=COAT/);
  await page.getByText("1 task", { exact: true }).waitFor();
  expect(JSON.parse(await exportTasks(page, "OpenAI fine-tuning")).messages.at(-1).content).toBe("Bring a coat.");

  await openTab(page, "Charts");
  await expectText(page.getByRole("figure", { name: "Tool calls" })).toContain("3 calls, 1 error");
  await expectText(page.getByRole("figure", { name: "First-review pass rate" })).toContain("50% of 2 reviews");
  await checkScreen(page, "charts");

  await page.getByRole("link", { name: "get_weather" }).click();
  await page.getByText("3 calls", { exact: true }).waitFor();
  await page.getByRole("button", { name: "get_weather" }).nth(1).click();
  await expectText(call).toMatch(/Atlantis[\s\S]*404/);
  await checkScreen(page, "calls");

  await page.goto("/runs");
  await page.getByRole("link", { name: "All tool calls" }).click();
  await page.getByText("3 calls", { exact: true }).waitFor();
  await field(page, "Status").selectOption("ok");
  await page.getByText("2 calls", { exact: true }).waitFor();
});

test("an owner scrolls through many tasks, and acts on some or on all", async ({ member, toolroom }) => {
  const nodes = [{ id: "label", kind: "subtask", fields: [inputField("sky", "short_text")] }];
  await toolroom.api("POST /pipelines", { name: "labels", inputs: ["city"], nodes });
  const page = await member("owner");
  await page.goto("/pipelines/labels");
  const batch = await uploadCSV(page, `city\n${Array.from({ length: 450 }, (_, i) => `Town ${i + 1}\n`).join("")}`);
  await batch.getByText("Waiting for people").waitFor();
  const note = llmField("note", "weather");
  const later = [
    { ...nodes[0], next: "write" },
    { id: "write", kind: "subtask", fields: [note] },
  ];
  await toolroom.api("POST /pipelines", { name: "labels", inputs: ["city"], nodes: later });

  await page.reload();
  await openTask(page, 2);
  await press(page, "Close");
  await page.getByText("450 tasks").waitFor();
  await field(page, "Select row 1").check();
  await page.getByRole("table").hover({ position: { x: 300, y: 300 } });
  await expect
    .poll(async () => {
      await page.mouse.wheel(0, 20_000);
      return page.getByText("Town 450").count();
    })
    .toBe(1);
  expect(await page.getByRole("row").count()).toBeLessThan(50);
  await field(page, "Select row 450").check();
  await checkScreen(page, "tasks");
  await press(page, "Cancel tasks");
  await submit(page, "Cancel tasks");
  await expectToast(page, "Cancelled 2 tasks.");

  await field(page, "Select all that match").check();
  await press(page, "Move to latest");
  await submit(page, "Move to latest");
  await expectToast(page, "Moved 448 tasks, and skipped 2.");

  await field(page, "Version").selectOption("1");
  await page.getByText("2 tasks", { exact: true }).waitFor();
  await field(page, "Select all that match").check();
  await press(page, "Generate again");
  await submit(page, "Generate again");
  await expectToast(page, "Generating again for 0 tasks, and skipped 2.");
});

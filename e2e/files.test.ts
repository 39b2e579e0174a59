import { inputField } from "./documents";
import { chooseFile, sendFile } from "./explorer";
import { checkScreen, discard, expect, expectText, field, press, test } from "./harness";

// "Где моя посылка" in Windows-1251.
const question = "\xC3\xE4\xE5 \xEC\xEE\xFF \xEF\xEE\xF1\xFB\xEB\xEA\xE0";

test("a file's encoding is chosen by sight, and its totals are left out", async ({ page, toolroom }) => {
  await toolroom.api("POST /pipelines", {
    name: "tickets",
    inputs: ["question"],
    nodes: [{ id: "reply", kind: "subtask", fields: [inputField("answer", "long_text")] }],
  });
  await page.goto("/pipelines/tickets");
  await press(page, "Upload rows");
  const dialog = page.getByRole("dialog");
  await chooseFile(page, Buffer.from(`,Body,Cost\n0,${question},10\n1,Why,20\nTotal,,30\n`, "latin1"));
  await dialog.getByText("Line 2: the text here is not UTF-8. Choose its encoding").waitFor();
  await dialog.getByText("Choose the one in which your text reads rightly").waitFor();
  await checkScreen(page, "upload-encoding");

  await field(page, "Encoding").selectOption({ label: "Cyrillic (Windows-1251): Где моя посылка" });
  await field(page, "Column for question").selectOption("Body");
  await dialog.getByText("Checked 2 rows.").waitFor();
  await expectText(dialog.getByRole("table")).toMatch(/Где моя посылка\s+0\s+10/);
  const leftOut = 'Line 4: "Total, 30" is left out, as a row of totals.';
  await dialog.getByText(leftOut).waitFor();
  await checkScreen(page, "upload-notes");

  await press(dialog, "Cancel");
  await press(page, "Keep editing");
  const batch = await sendFile(page);
  await batch.getByText(leftOut).waitFor();
  await checkScreen(page, "batch-notes");
  expect(JSON.stringify(await toolroom.api("GET /pipelines/tickets/tasks"))).toContain("Где моя посылка");

  await press(page, "Upload rows");
  await chooseFile(page, Buffer.from("\uFEFFquestion\nГде\n", "utf16le"));
  await dialog.getByRole("cell", { name: "Где" }).waitFor();
  expect(await field(page, "Encoding").count()).toBe(0);
  await discard(page);
});

test("a document is imported as its mark says, and refused in another encoding", async ({ page }) => {
  const prompt = "name: café\nmodel: demo/scripted\nmessages: [{role: user, content: Hi}]\n";
  await page.goto("/prompts");
  await page.getByRole("button", { name: /^Import/ }).click();
  await chooseFile(page, Buffer.from(prompt, "latin1"), "prompt.yaml");
  await page.getByText("The text of prompt.yaml is not UTF-8").waitFor();
  await checkScreen(page, "import-encoding");
  await chooseFile(page, Buffer.from(`\uFEFF${prompt}`, "utf16le"), "prompt.yaml");
  await expect.poll(() => page.getByRole("dialog").getByRole("textbox").inputValue()).toBe(prompt);
});

import type { Locator, Page } from "playwright-core";
import { openItem, publish } from "./builder";
import { asking, calling, inputField, llmField } from "./documents";
import { chooseFile, openTab, openTask, sendFile } from "./explorer";
import { checkScreen, downloaded, expect, expectText, field, press, test, withPython } from "./harness";
import { sheet } from "./queue";
import { addModel, scripted } from "./workbench/model";

test.override({ flags: withPython });

const textFile = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

function save(page: Page, within: Locator, name: string): Promise<string> {
  return downloaded(page, () =>
    within
      .getByRole("button", { name: `Download ${name}` })
      .last()
      .click(),
  );
}

test("a file goes from an upload to a program, and on to a tasker", async ({ page, member, toolroom }) => {
  await addModel(toolroom, ({ messages }) => {
    const name = /<(.*)>/.exec(JSON.stringify(messages[0]?.content))?.[1];
    const code = `open("out/loud.txt", "w").write(open("${name}").read().upper())`;
    return { turn: messages.length === 1 ? [calling("run_code", { code })] : ["It is louder now."] };
  });
  const bindings = [{ endpoints: [{ endpoint: "Platform Tools" }] }];
  const answer = llmField("answer", { model: scripted, messages: asking("Shout <{{letter}}>"), bindings });
  const nodes = [{ id: "work", kind: "subtask", fields: [answer, inputField("note", "short_text")] }];
  await toolroom.api("POST /pipelines", { name: "letters", inputs: ["letter"], nodes });

  await page.goto("/pipelines/letters/builder");
  await field(page, "Type of letter").selectOption("File");
  await publish(page, 2);
  await openItem(page, "work");
  await openItem(page, "answer");
  const trial = page.getByRole("region", { name: "Trial" });
  await trial.getByLabel("letter", { exact: true }).setInputFiles(textFile("sample.txt", "try"));
  await press(trial, "Try");
  await trial.getByText("It is louder now.").waitFor();
  expect(await save(page, trial, "loud.txt")).toBe("TRY");
  await checkScreen(page, "trial-file");

  await openTab(page, "Batches");
  await page.getByText("No batches yet").waitFor();
  await press(page, "Upload rows");
  await chooseFile(page, "letter\nin/første brev.txt\nb.txt\n");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Add files").setInputFiles(textFile("første brev.txt", "hello"));
  await dialog.getByText('the file "b.txt" was not sent').waitFor();
  await dialog.getByLabel("Add more files").setInputFiles([textFile("b.txt", "bye"), textFile("spare.txt", "")]);
  await dialog.getByText('No row names the file "spare.txt"').waitFor();
  await checkScreen(page, "upload-files");
  await sendFile(page);
  const open = async () => (await toolroom.api<{ items: unknown[] }>("GET /assignments")).items.length;
  await expect.poll(open, { timeout: 30_000 }).toBe(2);

  const panel = await openTask(page, 1);
  await expectText(page.getByRole("row").nth(1)).toMatch(/første brev\.txt\s*It is louder now\./);
  expect(await save(page, panel, "første brev.txt")).toBe("hello");
  expect(await save(page, panel, "loud.txt")).toBe("HELLO");
  await checkScreen(page, "task-files");

  const tasker = await member("tasker");
  await tasker.goto("/");
  await press(tasker, "Start working");
  const given = sheet(tasker).getByRole("list", { name: "letter" });
  const text = await downloaded(tasker, () => given.getByRole("button", { name: /^Download/ }).click());
  expect(["hello", "bye"]).toContain(text);
  expect(await save(tasker, sheet(tasker), "loud.txt")).toBe(text.toUpperCase());
  await checkScreen(tasker, "queue-files");
});

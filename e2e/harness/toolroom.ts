import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";

/** The real binary, on a free loopback port, with a data folder of its own. */
export class Toolroom {
  url = "";
  /** Everything that the server has printed. */
  log = "";
  readonly data = mkdtempSync(join(tmpdir(), "toolroom-data-"));
  private child?: ChildProcess;

  constructor(readonly adminToken: string) {}

  /** Resolves when the server listens. After stop, it takes the same port and data again. */
  async start(...flags: string[]): Promise<void> {
    const addr = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(process.env.TOOLROOM_BINARY ?? "", ["serve", "--addr", addr, "--data", this.data, ...flags], {
      env: { PATH: process.env.PATH, TOOLROOM_ADMIN_TOKEN: this.adminToken },
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.child = child;
    const from = this.log.length;
    this.url = await new Promise((resolve, reject) => {
      child.stderr.on("data", (text) => {
        this.log += text;
        const url = /listening on (\S+)\n/.exec(this.log.slice(from))?.[1];
        if (url) {
          resolve(url);
        }
      });
      child.on("error", reject);
      child.on("close", () => reject(new Error(`the server ended:\n${this.log}`)));
    });
  }

  /** Waits for the link that a server with no admin token prints. */
  async setupLink(): Promise<string> {
    const link = () => /(\S+\/setup#\S+)\s/.exec(this.log)?.[1] ?? "";
    await expect.poll(link).not.toBe("");
    return link();
  }

  /** Kills the server, as a crash would. */
  async stop(): Promise<void> {
    if (this.child?.kill("SIGKILL")) {
      await once(this.child, "exit");
    }
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.data, { recursive: true });
  }

  /** Calls a route such as "POST /prompts" with the admin token, and throws if it is refused. */
  async api<Reply = unknown>(route: string, body?: unknown): Promise<Reply> {
    const [method, path] = route.split(/ (.*)/);
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.adminToken}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`${route}: ${response.status} ${text}`);
    }
    return text && JSON.parse(text);
  }
}

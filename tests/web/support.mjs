// A real repository, the real program and a real browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "../..");
const PROGRAM = path.resolve(ROOT, process.env.TESTED_PROGRAM ?? `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/git-ctx`);

/** A copy of `fixtures/shop` with one commit, in a home of its own. */
export class Repo {
  constructor() {
    this.home = fs.mkdtempSync(path.join(os.tmpdir(), "git-ctx-web-"));
    this.path = path.join(this.home, "shop");
    /** @type {import("node:child_process").ChildProcess[]} */
    this.servers = [];
    const date = "2026-01-05T10:00:00Z";
    this.env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: "1", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    fs.cpSync(path.join(ROOT, "fixtures/shop"), this.path, { recursive: true });
    this.git("init", "--quiet", "--initial-branch=main");
    // A large commit would start `git gc` in the background, which could outlast the folder.
    this.git("config", "maintenance.auto", "false");
    this.git("config", "user.name", "Reviewer");
    this.git("config", "user.email", "reviewer@example.com");
    this.commit("Open the shop");
  }

  /** @param {string} program @param {string[]} words */
  run(program, ...words) {
    return execFileSync(program, words, { cwd: this.path, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** @param {string[]} words */
  git(...words) {
    return this.run("git", ...words).trim();
  }

  /** @param {string[]} words */
  ctx(...words) {
    return this.run(PROGRAM, ...words);
  }

  /** @param {string[]} words */
  json(...words) {
    return JSON.parse(this.ctx(...words, "--format=json"));
  }

  /**
   * Adds a claim as an agent would.
   * @param {string} text @param {string[]} flags
   * @returns {string} its id
   */
  claim(text, ...flags) {
    return this.json("claim", "add", text, ...flags).claim.id;
  }

  /** @param {string} name @param {string} text */
  page(name, text) {
    const file = path.join(this.home, "page.md");
    fs.writeFileSync(file, text);
    this.ctx("page", "put", name, file);
  }

  /** @param {string} file @param {string} text */
  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.path, file)), { recursive: true });
    fs.writeFileSync(path.join(this.path, file), text);
  }

  /** @param {string} file @param {string} old @param {string} replacement */
  rewrite(file, old, replacement) {
    this.write(file, fs.readFileSync(path.join(this.path, file), "utf8").replace(old, replacement));
  }

  /** @param {string} message */
  commit(message) {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  /**
   * Starts `git ctx web`.
   * @returns {Promise<string>} the address that it prints
   */
  async serve() {
    const server = spawn(PROGRAM, ["web", "--no-open", "--port=0"], { cwd: this.path, env: this.env, stdio: ["ignore", "pipe", "ignore"] });
    this.servers.push(server);
    const lines = readline.createInterface(server.stdout);
    const [address] = await Promise.race([once(lines, "line"), once(lines, "close")]);
    if (!address) throw new Error("`git ctx web` ended before it printed an address");
    return address;
  }

  async remove() {
    await Promise.all(this.servers.map((server) => server.kill() && once(server, "exit")));
    fs.rmSync(this.home, { recursive: true });
  }
}

/** Claims of each sort that the queue has, and a page. */
export function shopWithKnowledge() {
  const repo = new Repo();
  repo.write(".github/CODEOWNERS", "/shop/payouts.py @acme/payments\n");
  repo.commit("Name the owners");
  const ids = {
    stale: repo.claim("A failed payout is tried at most `MAX_ATTEMPTS` times", "--on=Payout.retry", "--kind=invariant", "--quote=self.attempts < MAX_ATTEMPTS"),
    violated: repo.claim("Payouts never write to stdout", "--paths=shop/payouts.py", "--never-match=print\\("),
    admin: repo.claim("Only a user with the admin role gets past `require_admin`", "--on=require_admin", "--kind=safety"),
    send: repo.claim("Each transfer counts as an attempt, whether it fails or not", "--on=Gateway.transfer", "--kind=workflow"),
    note: repo.claim("A failed payout is tried again each night", "--on=nightly"),
  };
  repo.ctx("review", "approve", ids.stale, "--reviewer=Reviewer", "-m", "The bank blocks a seller after the third failure");
  repo.page("retries.md", '# Retrying payouts\n\n<!-- context:section id="nightly" -->\nThe **nightly** job retries what has failed.\n<!-- /context:section -->\n');
  repo.ctx("page", "cite", "retries.md", "nightly", "--on=nightly");
  repo.rewrite("shop/payouts.py", "attempts < MAX", "attempts <= MAX");
  repo.rewrite("shop/payouts.py", "self.attempts += 1\n", "self.attempts += 1\n        print(self.seller)\n");
  repo.commit("Try payouts once more");
  return { repo, ids };
}

/** The Chromium that `CHROMIUM` names, or else the one on the PATH. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("no Chromium is on the PATH; install one, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

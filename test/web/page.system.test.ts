import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { makeLongGoal } from "../../bench/long-goal.ts";
import { findProgram } from "../../src/process/program.ts";
import { project } from "../support/goal.ts";
import { playScene } from "./scene.ts";
import { CLAIM, DONE, runGoal, serve, untilStatus } from "./support.ts";

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findProgram("chromium", process.env) ?? "chromium" });
});
afterAll(() => browser?.close());

/** A tab, with every address that it asked for and every error that it logged. */
async function open(url, options = {}) {
  const page = await browser.newPage(options);
  const [asked, errors] = [[], []];
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => asked.push(request.url()));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(() => page.close());
  await page.goto(url);
  const sees = (text) => page.getByText(text).first().waitFor();
  const press = (name) => page.getByRole("button", { name, exact: typeof name === "string" }).press("Enter");
  return { page, asked, errors, sees, press };
}

test("the page and the saved file show a night's work, by keyboard and with nothing from elsewhere", async () => {
  const here = project({}, { repo: false });
  await playScene(here.dir, here.env);
  const { url, origin } = await serve(here);
  const file = join(here.home, "night.html");
  await here.goal("report", "--html", file);

  for (const [address, own] of [
    [url, origin],
    [pathToFileURL(file).href, pathToFileURL(file).href],
  ]) {
    const { page, asked, errors, sees, press } = await open(address);
    await page.getByRole("img", { name: "Passing tests: 4 → 10 of 10" }).locator("canvas").waitFor();
    await page
      .getByRole("img", { name: /^Spend: \$/ })
      .locator("canvas")
      .waitFor();
    await sees("parseAmount rounds, in src/money.js line 4.");
    await page.getByRole("region", { name: "Tasks" }).getByText("Keep subaccounts apart").waitFor();
    await press(/claim refused/);
    await sees("Reading the failing tests first.");
    await press("Diff");
    expect(await page.locator(".added mark").innerText()).toBe("includes");
    await press("Checks");
    await sees("rentals is not a subaccount of rent");
    await press("Prompt");
    expect(await page.locator(".turn pre").innerText()).toContain("Fix the ledger");
    expect(asked.filter((each) => !each.startsWith(own))).toEqual([]);
    expect(errors).toEqual([]);
  }
});

test("an agent's text is never markup, and fits a phone in light and dark", async () => {
  const markup = `</script><img src=x onerror="document.title=1"><b>${"wide".repeat(60)}</b>`;
  const here = project({ "<i>.txt": `${markup}\n` });
  const agent = `cat '<i>.txt'; [ "$GOAL_TURN" = 1 ] && touch new.txt || rm '<i>.txt'`;
  await here.goal("run", markup, "--agent-cmd", agent, "--check", "cat *.txt; false", "--pause-on", "delete-file");
  const { url } = await serve(here);
  const file = join(here.home, "night.html");
  await here.goal("report", "--html", file);

  const backgrounds = [];
  for (const [address, colorScheme] of [
    [url, "light"],
    [pathToFileURL(file).href, "dark"],
  ]) {
    const { page, errors, press } = await open(address, { colorScheme, viewport: { width: 340, height: 700 } });
    await page.locator(".approval .removed").getByText(markup).waitFor();
    await press(/^1 /);
    await page.locator(".speech").getByText(markup).waitFor();
    await press("Checks");
    await page.locator(".turn pre").getByText(markup.slice(0, 80)).waitFor();
    expect(await page.locator("img, b, i").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
    expect(await page.getByRole("button", { name: "Approve" }).count()).toBe(address === url ? 1 : 0);
    expect(errors).toEqual([]);
    backgrounds.push(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
  }
  expect(backgrounds[0]).not.toBe(backgrounds[1]);
});

test("a goal is steered, resumed, paused, rejected and approved from the page, which follows it live", async () => {
  const here = project({ "3.txt": "three\n", "4.txt": "four\n" });
  const agent = `case $GOAL_TURN in 1) touch one;; 2) echo Still at it; sleep 600;;
    *) rm $GOAL_TURN.txt; touch done.txt; ${CLAIM};; esac`;
  await runGoal(here, agent, ...DONE, "--max-turns", "1", "--pause-on", "delete-file");
  const { page, sees, press } = await open((await serve(here)).url);

  await page.getByLabel("Steer the agent").fill("Use fetch");
  await page.keyboard.press("Enter");
  await sees("you steered");
  await page.getByLabel("Max turns").fill("lots");
  await press("Resume");
  await sees(/but got "lots"/);
  await page.getByLabel("Max turns").fill("9");
  await press("Resume");
  await page.locator(".log").getByText("Still at it").waitFor();
  await press("Pause");
  await untilStatus(here, "paused");
  await press("Resume");
  await page.locator(".approval").getByText("three").waitFor();
  await page.getByLabel("Why not").fill("Keep that one");
  await press("Reject");
  await page.locator(".approval").getByText("four").waitFor();
  await press("Approve");
  await page.getByRole("status").getByText("complete").waitFor();

  expect(await untilStatus(here, "complete")).toMatchObject({ budget: { turns: 9 } });
  expect([here.has("3.txt"), here.has("4.txt")]).toEqual([true, false]);
  expect(await here.events("rejected")).toMatchObject([{ why: "Keep that one" }]);
});

test("the list is live, a chart leads to its turn, and a lost token or server is said", async () => {
  const here = project({}, { repo: false });
  const ui = await serve(here);
  const { page, sees } = await open(ui.url);
  await sees("No goals yet.");
  await makeLongGoal(here.dir, here.env, 45);
  await page.getByRole("link", { name: /Count past 45/ }).press("Enter");
  expect(page.url()).not.toContain(ui.token);
  await page.reload();

  const plot = page.locator(".u-over").last();
  await plot.click({ position: { x: ((await plot.boundingBox()).width * 3) / 45, y: 20 } });
  await page.locator(".log").getByText("Counted to 3.").waitFor();

  await (await open(ui.origin)).sees("Open the address that `goal ui` printed");
  await page.bringToFront();
  ui.child.kill();
  await page.getByRole("alert").getByText("The server has stopped").waitFor();
});

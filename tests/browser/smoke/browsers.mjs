// Firefox and WebKit as a distribution builds them, behind the few steps that the smoke test takes.
// Playwright drives only its own builds of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { require } from "../site.mjs";

/** Calls `attempt` until it gives something, and returns that. */
export async function eventually(what, attempt) {
  let failure;
  for (const end = Date.now() + 120_000; Date.now() < end; await setTimeout(100)) {
    const result = await attempt().catch((error) => void (failure = error));
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}`, { cause: failure });
}

export async function firefox() {
  const options = { browser: "firefox", executablePath: process.env.FIREFOX, defaultViewport: { width: 1400, height: 900 }, timeout: 120_000 };
  const browser = await require("puppeteer-core").launch(options);
  const [page] = await browser.pages();
  page.setDefaultTimeout(120_000);
  return {
    goto: (url) => page.goto(url),
    evaluate: (action, argument) => page.evaluate(action, argument),
    clickAt: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    async withControl(key) {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    },
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function webkit() {
  const [CONTROL, ENTER] = ["\uE009", "\uE007"];
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  process.on("exit", () => driver.kill());
  driver.unref();
  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  await eventually("WebKit's driver", () => send("GET", "/status"));
  const { sessionId } = await send("POST", "/session", { capabilities: { alwaysMatch: { timeouts: { script: 120_000 } } } });
  const session = `/session/${sessionId}`;
  await send("POST", `${session}/window/rect`, { width: 1400, height: 950 });

  const act = (type, actions) => send("POST", `${session}/actions`, { actions: [{ id: type, type, actions }] });
  const stroke = (value, held = []) => [{ type: "keyDown", value }, ...held, { type: "keyUp", value }];
  const click = [{ type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
  return {
    goto: (url) => send("POST", `${session}/url`, { url }),
    evaluate: (action, argument = null) => send("POST", `${session}/execute/sync`, { script: `return (${action})(arguments[0])`, args: [argument] }),
    clickAt: (x, y) => act("pointer", [{ type: "pointerMove", x, y }, ...click]),
    type: (text) => act("key", [...text].flatMap((key) => stroke(key === "\n" ? ENTER : key))),
    withControl: (key) => act("key", stroke(CONTROL, stroke(key))),
    screenshot: async () => Buffer.from(await send("GET", `${session}/screenshot`), "base64"),
    close: () => send("DELETE", session).finally(() => driver.kill()),
  };
}

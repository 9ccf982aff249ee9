// What a <heat-scope> element's attributes and children say, as an app's configuration.
import type { Config } from "./config";

const DEFAULT_PATH = "template.yaml";

/** Removes the indentation that the surrounding HTML gave it. */
function dedent(text: string): string {
  const lines = text.replace(/^\s*\n/, "").trimEnd().split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => `${line.slice(margin)}\n`).join("");
}

function inlineFiles(element: Element): Record<string, string> {
  const holders = [...element.querySelectorAll<HTMLElement>(":scope > script, :scope > pre")];
  if (holders.length === 0) return element.hasAttribute("src") ? {} : { [DEFAULT_PATH]: dedent(element.textContent) };
  return Object.fromEntries(holders.map((holder) => [holder.dataset.path ?? DEFAULT_PATH, dedent(holder.textContent)]));
}

/** Reads a JSON object, or `name=value` pairs between semicolons as `openstack stack create` does. */
export function parseParameters(written: string): Record<string, unknown> {
  if (written.trimStart().startsWith("{")) {
    try {
      return JSON.parse(written);
    } catch (error) {
      throw new Error(`The parameters attribute is not valid JSON: ${(error as Error).message}`, { cause: error });
    }
  }
  const pairs = written.split(";").filter((pair) => pair.trim());
  return Object.fromEntries(
    pairs.map((pair) => {
      const [name, ...value] = pair.split("=");
      if (value.length === 0) throw new Error(`The parameters attribute needs name=value, but has "${pair.trim()}".`);
      return [name!.trim(), value.join("=").trim()];
    }),
  );
}

function oneOf<T extends string>(element: Element, name: string, choices: T[]): T | undefined {
  const written = element.getAttribute(name);
  const choice = choices.find((known) => known === written);
  if (written && !choice) throw new Error(`The ${name} attribute is "${written}", but must be one of: ${choices.join(", ")}.`);
  return choice;
}

export function isOn(element: Element, attribute: string): boolean {
  const written = element.getAttribute(attribute);
  return written !== null && !["false", "0", "no", "off"].includes(written.toLowerCase());
}

/** `given` are the files set from a script, which replace the children and `src`. The first is the root. */
export function configOf(element: Element, given?: Record<string, string>): Config {
  const absolute = (url: string): string => new URL(url, element.baseURI).href;
  const files = given ?? inlineFiles(element);
  const src = given ? null : element.getAttribute("src");
  const environments = element.getAttribute("environments")?.split(/[\s,]+/).filter(Boolean) ?? [];
  const values = Object.entries(parseParameters(element.getAttribute("parameters") ?? ""));
  return {
    files,
    root: Object.keys(files).find((path) => !environments.includes(path)),
    link: (!given && element.getAttribute("link")) || undefined,
    src: src ? absolute(src) : undefined,
    environments: environments.filter((path) => path in files),
    environment_urls: environments.filter((path) => !(path in files)).map(absolute),
    deployment: element.getAttribute("deployment") || undefined,
    values: Object.fromEntries(values.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)])),
    view: oneOf(element, "view", ["dependencies", "parameters", "conditions", "architecture", "stacks"]),
    focus: element.getAttribute("focus") || undefined,
    theme: oneOf(element, "theme", ["system", "light", "dark"]),
    editable: isOn(element, "editable"),
    panel: isOn(element, "panel"),
  };
}

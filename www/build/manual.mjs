// Turns the Markdown of docs/ into the site's manual/ folder. docs/README.md gives the order of the pages.
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { www } from "./bundle.mjs";

// After bundle.mjs has installed them.
const { Marked } = await import("marked");
const { default: Slugger } = await import("github-slugger");
const { yamlLanguage } = await import("@codemirror/lang-yaml");
const { classHighlighter, highlightCode } = await import("@lezer/highlight");

/** @typedef {{ title: string, source: string }} Entry `source` is a path in the repository. */
/** @typedef {{ title: string, entries: Entry[] }} Section */

const project = join(www, "..");
const INDEX = "docs/README.md";
/** Folders of docs/ that are copied as they are. */
const FOLDERS = ["images", "examples"];

/** The Markdown files that become pages. */
export const sources = [
  ...readdirSync(join(project, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
  "CHANGELOG.md",
  "CONTRIBUTING.md",
];

/** @type {(source: string) => string} */
const pageOf = (source) => (source === INDEX ? "index.html" : `${posix.basename(source, ".md").toLowerCase()}.html`);

/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/**
 * Where a link in `source` leads in the site. Nowhere, for a file that only the repository has.
 * @type {(source: string, href: string) => string | undefined}
 */
function addressOf(source, href) {
  if (/^(#|[a-z]+:)/.test(href)) return href;
  const [path = "", fragment] = href.split("#");
  const target = posix.join(posix.dirname(source), path);
  if (sources.includes(target)) return fragment ? `${pageOf(target)}#${fragment}` : pageOf(target);
  if (FOLDERS.some((folder) => target.startsWith(`docs/${folder}/`))) return posix.relative("docs", target);
  return undefined;
}

/** @type {(code: string, language?: string) => string} */
function highlighted(code, language) {
  if (language === "console") return escaped(code).replace(/^\$ (.*)$/gm, '<span class="prompt">$ </span><b>$1</b>');
  if (language !== "yaml" && language !== "json") return escaped(code);
  let html = "";
  /** @type {(text: string, classes: string) => void} */
  const put = (text, classes) => void (html += classes ? `<span class="${classes}">${escaped(text)}</span>` : escaped(text));
  highlightCode(code, yamlLanguage.parser.parse(code), classHighlighter, put, () => put("\n", ""));
  return html;
}

/**
 * A page's HTML, with the anchors that a code host gives its headings.
 * @type {(source: string) => { title: string, body: string, headings: { id: string, html: string }[] }}
 */
export function render(source) {
  const slugger = new Slugger();
  /** @type {{ id: string, html: string }[]} */
  const headings = [];
  let title = "";
  const markdown = new Marked({
    renderer: {
      heading({ tokens, depth }) {
        const html = this.parser.parseInline(tokens);
        const text = this.parser.parseInline(tokens, this.parser.textRenderer);
        const id = slugger.slug(text);
        if (depth === 1) title = text;
        if (depth === 2) headings.push({ id, html });
        return `<h${depth} id="${id}"><a href="#${id}">${html}</a></h${depth}>\n`;
      },
      link({ href, tokens }) {
        const html = this.parser.parseInline(tokens);
        const address = addressOf(source, href);
        if (!address) return html;
        // A browser would only download an example, so the page opens it.
        if (/^examples\/.*\.yaml$/.test(address)) return `<a href="../?url=manual/${escaped(address)}" target="_blank">${html}</a>`;
        return `<a href="${escaped(address)}">${html}</a>`;
      },
      image({ href, text }) {
        const address = escaped(addressOf(source, href) ?? href);
        const image = `<img src="${address}" alt="${escaped(text)}" loading="lazy">`;
        // A screenshot is wider than the column, so a click shows it whole.
        return href.endsWith(".png") ? `<a href="${address}">${image}</a>` : image;
      },
      code({ text, lang }) {
        return `<pre tabindex="0"><code>${highlighted(text, lang)}</code></pre>\n`;
      },
    },
  });
  const html = markdown.parse(readFileSync(join(project, source), "utf8"), { async: false });
  const body = html.replaceAll("<table>", '<div class="table" tabindex="0"><table>').replaceAll("</table>", "</table></div>");
  return { title, body, headings };
}

/**
 * Each heading of the index, with the pages that begin the items of its list.
 * @returns {Section[]}
 */
export function contents() {
  const parts = readFileSync(join(project, INDEX), "utf8").split(/^## /m).slice(1);
  return parts.map((part) => {
    const links = [...part.matchAll(/^- \[(.+?)\]\((.+?\.md)\)/gm)];
    const entries = links.map(([, title = "", path = ""]) => ({ title, source: posix.join("docs", path) }));
    return { title: part.slice(0, part.indexOf("\n")).trim(), entries };
  });
}

/** @type {(sections: Section[], current: string) => string} */
function navigation(sections, current) {
  /** @type {(entry: Entry) => string} */
  const item = ({ title, source }) => `<li><a href="${pageOf(source)}"${source === current ? ' aria-current="page"' : ""}>${escaped(title)}</a></li>`;
  return sections.map(({ title, entries }) => `<p>${escaped(title)}</p><ul>${entries.map(item).join("")}</ul>`).join("\n");
}

/** @type {(sections: Section[], current: string) => string} */
function neighbours(sections, current) {
  const entries = sections.flatMap((section) => section.entries);
  const at = entries.findIndex(({ source }) => source === current);
  /** @type {(entry: Entry | undefined, rel: string, label: string) => string} */
  const link = (entry, rel, label) => (entry ? `<a rel="${rel}" href="${pageOf(entry.source)}"><small>${label}</small>${escaped(entry.title)}</a>` : "");
  return link(entries[at - 1], "prev", "Previous") + link(entries[at + 1], "next", "Next");
}

/** @param {string} site The built site, whose Content-Security-Policy the manual takes. */
export function buildManual(site) {
  const folder = join(site, "manual");
  for (const name of FOLDERS) cpSync(join(project, "docs", name), join(folder, name), { recursive: true });
  cpSync(join(www, "manual/manual.css"), join(folder, "manual.css"));

  const policy = readFileSync(join(site, "embed.html"), "utf8").match(/<meta\s+http-equiv="Content-Security-Policy"[^>]*>/)?.[0];
  if (!policy) throw new Error("embed.html has no Content-Security-Policy for the manual to take");
  const frame = readFileSync(join(www, "manual/page.html"), "utf8");
  const sections = contents();
  for (const source of sources) {
    const { title, body, headings } = render(source);
    /** @type {Record<string, string>} */
    const parts = {
      policy,
      title: escaped(source === INDEX ? title : `${title} · heatscope`),
      script: body.includes("<heat-scope") ? '<script src="../heat-scope.js" defer></script>' : "",
      body,
      outline: headings.map(({ id, html }) => `<li><a href="#${id}">${html}</a></li>`).join(""),
      navigation: navigation(sections, source),
      neighbours: neighbours(sections, source),
    };
    writeFileSync(join(folder, pageOf(source)), frame.replace(/\{\{(\w+)\}\}/g, (whole, name) => parts[name] ?? whole));
  }
}

// embed.html: one <heat-scope> that fills an iframe, with its attributes in the address.
import { valuesIn } from "./config";
import { define } from "./element";

define(() => import("./embed"), true);

const query = new URLSearchParams(location.search);
const element = document.createElement("heat-scope");
const attributes = {
  src: query.get("url"),
  link: location.hash.startsWith("#share=") ? location.hash : null,
  environments: query.getAll("environment").join(" "),
  parameters: JSON.stringify(valuesIn(query)),
  height: "100dvh",
};
for (const name of ["deployment", "view", "focus", "theme", "editable", "panel"]) {
  if (query.has(name)) element.setAttribute(name, query.get(name)!);
}
for (const [name, value] of Object.entries(attributes)) if (value) element.setAttribute(name, value);
document.body.append(element);
addEventListener("hashchange", () => location.reload());

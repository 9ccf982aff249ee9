// The npm package's entry point. Importing it defines <heat-scope>.
import { define } from "./element.js";

export type * from "./api.js";
export { HeatScopeElement } from "./element.js";

define(() => import("./embed"), false);

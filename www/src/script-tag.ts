// heat-scope.js, which works in a classic script tag and as a module.
import { define } from "./element";

/** The folder that holds this build's files. */
declare const VERSION: string;

// A module has no `currentScript`, but there `import` resolves against the module's own address.
const own = (document.currentScript as HTMLScriptElement | null)?.src;
const path = `./${VERSION}/embed.js`;

define(() => import(own ? new URL(path, own).href : path), true);

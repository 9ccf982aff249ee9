// What <heat-scope> loads when it starts.
export { compiled, mount } from "./runtime";

/** The text of css/heatscope.css, put here by the bundler. */
declare const STYLES: string;

export const styles = new CSSStyleSheet();
styles.replaceSync(STYLES);

/** The full editor, in a build that has one. */
export const home = import.meta.url.replace(/[^/]*\/[^/]*$/, "");

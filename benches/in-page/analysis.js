import init, { Probe } from "/target/bench/probe/probe.js";
import { best } from "./timing.js";

await init();
const probe = new Probe(await (await fetch("/src/catalog/resource-types.json")).text());

/** @type {(text: string) => Promise<number>} */
export const measure = async (text) => (await best(() => probe.analyze(text), 250)).ms;

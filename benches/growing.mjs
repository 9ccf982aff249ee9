// Inputs that are large in one way each. `word` is what differs between the two versions that `diff` compares.
import { generate } from "./generate.mjs";

/** @typedef {(size: number, word: string) => Record<string, string>} Shape Gives the files; the root is main.yaml. */

/** @type {(count: number, line: (index: number) => string) => string[]} */
const many = (count, line) => Array.from({ length: count }, (_, index) => line(index));

/** @type {(head: string, sections: Record<string, string[]>) => string} */
const document = (head, sections) =>
  [head, ...Object.entries(sections).flatMap(([name, lines]) => [`${name}:`, ...lines.map((line) => `  ${line}`)]), ""].join("\n");

/** @type {(sections: Record<string, string[]>) => string} */
const heat = (sections) => document("heat_template_version: 2021-04-16", sections);

/** @type {(sections: Record<string, string[]>) => string} */
const aws = (sections) => document("AWSTemplateFormatVersion: '2010-09-09'", sections);

/** @type {(resources: string[]) => string} */
const sam = (resources) => document("Transform: AWS::Serverless-2016-10-31", { Resources: resources });

/** @type {(name: string, expression: string, more?: string) => string} */
const value = (name, expression, more = "") => `${name}: {type: OS::Heat::Value, ${more}properties: {value: ${expression}}}`;

/** @type {(name: string, expression: string, more?: string) => string} */
const topic = (name, expression, more = "") => `${name}: {Type: AWS::SNS::Topic, ${more}Properties: {DisplayName: ${expression}}}`;

/** @type {(name: string, events: string[], word: string) => string} */
const lambda = (name, events, word) =>
  `${name}: {Type: AWS::Serverless::Function, Properties: {InlineCode: ${word}, Handler: a.b, Runtime: python3.13, Events: {${events.join(", ")}}}}`;

/** @type {(index: number) => string} */
const route = (index) => `Get${index}: {Type: Api, Properties: {Path: /item${index}, Method: get}}`;

/** @type {(operator: string, isReversed?: boolean) => Shape} */
const chain = (operator, isReversed) => (size, word) => {
  const conditions = many(size, (at) => (at ? `c${at}: {${operator}: [c${at - 1}, {get_param: p${at}}]}` : "c0: {get_param: p0}"));
  return {
    "main.yaml": heat({
      parameters: many(size, (at) => `p${at}: {type: boolean, default: ${at > 0 || word === "new"}}`),
      conditions: isReversed ? conditions.toReversed() : conditions,
      resources: [value("last", word, `condition: c${size - 1}, `)],
      outputs: ["last: {value: {get_resource: last}}"],
    }),
  };
};

/** @type {(expression: (keys: string[], word: string) => string) => Shape} */
const keyed = (expression) => (size, word) => ({
  "main.yaml": heat({ resources: [value("text", expression(many(size, (at) => `key${at}x`), word))] }),
});

/** @type {Record<string, Shape>} */
export const SHAPES = {
  "resources": (size, word) => ({ "main.yaml": generate(size, 1).replace("name: backbone", `name: ${word}`) }),
  "conditions in a chain of and": chain("and"),
  "conditions in a chain of or, last first": chain("or", true),
  "conditions on one parameter": (size, word) => ({
    "main.yaml": heat({
      parameters: [`p: {type: string, default: ${word}}`],
      conditions: many(size, (at) => `c${at}: {equals: [{get_param: p}, v${at}]}`),
      resources: many(size, (at) => value(`r${at}`, word, `condition: c${at}, `)),
    }),
  }),
  "operands of one condition": (size, word) => ({
    "main.yaml": heat({
      parameters: many(size, (at) => `p${at}: {type: boolean, default: true}`),
      conditions: [`all: {and: [${many(size, (at) => `{get_param: p${at}}`).join(", ")}]}`],
      resources: many(size, (at) => value(`r${at}`, at ? `{get_resource: r0}` : word, "condition: all, ")),
    }),
  }),
  "rules": (size, word) => ({
    "main.yaml": aws({
      Parameters: many(size + 1, (at) => `P${at}: {Type: String, Default: a}`),
      Rules: many(size, (at) => `R${at}: {Assertions: [{Assert: !Equals [!Ref P${at}, !Ref P${at + 1}]}]}`),
      Conditions: many(size, (at) => `C${at}: !Equals [!Ref P${at}, b]`),
      Resources: many(size, (at) => topic(`T${at}`, word, `Condition: C${at}, `)),
    }),
  }),
  "AllowedValues and Fn::FindInMap": (size, word) => ({
    "main.yaml": aws({
      Parameters: [`Size: {Type: String, Default: v0, AllowedValues: [${many(size, (at) => `v${at}`).join(", ")}]}`],
      Mappings: [`Sizes: {${many(size, (at) => `v${at}: {Name: ${word}${at}}`).join(", ")}}`],
      Resources: many(size, (at) => topic(`T${at}`, "!FindInMap [Sizes, !Ref Size, Name]")),
    }),
  }),
  "parameters passed to hidden ones": (size, word) => ({
    "main.yaml": heat({
      parameters: many(size, (at) => `p${at}: {type: string, default: ${word}-password-${at}}`),
      resources: [`child: {type: child.yaml, properties: {${many(size, (at) => `h${at}: {get_param: p${at}}`).join(", ")}}}`],
    }),
    "child.yaml": heat({
      parameters: many(size, (at) => `h${at}: {type: string, hidden: true}`),
      resources: many(size, (at) => value(`r${at}`, `{get_param: h${at}}`)),
    }),
  }),
  "hidden items of a list": (size, word) => ({
    "main.yaml": heat({
      parameters: many(size, (at) => `p${at}: {type: string, hidden: true, default: ${word}-password-${at}}`),
      resources: [value("list", `[${many(size, (at) => `{get_param: p${at}}`).join(", ")}]`)],
    }),
  }),
  "keys of str_replace": keyed((keys, word) => `{str_replace: {template: ${keys.join(" ")}, params: {${keys.map((key) => `${key}: ${word}`).join(", ")}}}}`),
  "keys of map_replace": keyed((keys, word) => `{map_replace: [{${keys.map((key) => `${key}: ${key}`).join(", ")}}, {values: {${keys.map((key) => `${key}: ${word}`).join(", ")}}}]}`),
  "maps in list_concat_unique": keyed((keys, word) => `{list_concat_unique: [[${keys.map((key) => `{${key}: ${word}}`).join(", ")}]]}`),
  "keys of Fn::Sub": (size, word) => ({
    "main.yaml": aws({ Resources: [topic("T", `!Sub ['${many(size, (at) => `\${k${at}}`).join(" ")}', {${many(size, (at) => `k${at}: ${word}`).join(", ")}}]`)] }),
  }),
  "outputs": (size, word) => ({
    "main.yaml": heat({
      resources: ["child: {type: child.yaml}"],
      outputs: many(size, (at) => `o${at}: {value: {get_attr: [child, o${at}]}}`),
    }),
    "child.yaml": heat({ parameters: [`p: {type: string, default: ${word}}`], outputs: many(size, (at) => `o${at}: {value: {get_param: p}}`) }),
  }),
  "outputs of one deep repeat": (size, word) => ({
    "main.yaml": heat({
      resources: [value("deep", `{repeat: {for_each: {x: [${many(200, () => word).join(", ")}]}, template: ${"[".repeat(80)}x${"]".repeat(80)}}}`)],
      outputs: many(size, (at) => `o${at}: {value: {get_attr: [deep, value]}}`),
    }),
  }),
  "nested stacks": (size, word) => ({
    "main.yaml": heat({ resources: many(size, (at) => `s${at}: {type: child${at}.yaml, properties: {p: ${word}}}`) }),
    ...Object.fromEntries(many(size, String).map((at) => [`child${at}.yaml`, heat({ parameters: ["p: {type: string}"], resources: [value(`r${at}`, "{get_param: p}")] })])),
  }),
  "exports and imports": (size, word) => ({
    "main.yaml": aws({ Resources: many(size, (at) => topic(`T${at}`, `!ImportValue name${at}`)) }),
    "base.yaml": aws({ Resources: [topic("T", word)], Outputs: many(size, (at) => `O${at}: {Value: ${word}, Export: {Name: name${at}}}`) }),
  }),
  "SAM functions": (size, word) => ({ "main.yaml": sam(many(size, (at) => lambda(`F${at}`, [route(at)], word))) }),
  "SAM events": (size, word) => ({ "main.yaml": sam([lambda("F", many(size, route), word)]) }),
  "deployments": (size, word) => ({
    "main.yaml": heat({ parameters: ["p: {type: string, default: a}"], resources: [value("r", `[${word}, {get_param: p}]`)] }),
    "heatscope.yaml": document("", { deployments: many(size, (at) => `d${at}: {root: main.yaml, values: {p: v${at}}}`) }),
  }),
  "servers on networks": (size, word) => ({
    "main.yaml": heat({
      resources: [
        ...many(4, (at) => `net${at}: {type: OS::Neutron::Net}`),
        ...many(4, (at) => `subnet${at}: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net${at}}, cidr: 10.${at}.0.0/16}}`),
        ...many(size / 2, (at) => `port${at}: {type: OS::Neutron::Port, properties: {network: {get_resource: net${at % 4}}}}`),
        ...many(size / 2, (at) => `server${at}: {type: OS::Nova::Server, properties: {image: ${word}, flavor: small, networks: [{port: {get_resource: port${at}}}]}}`),
      ],
    }),
  }),
};

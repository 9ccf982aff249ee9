// Reads a module as far as cutting it needs. It knows what Rust and wasm-bindgen write, and refuses the rest.
import { KIND, OP, Reader, SECTION, TYPE } from "./binary.mjs";

/** @typedef {{ start: number, end: number, callee: Func }} Call Its place in the caller's body. */
/** @typedef {{ name: string, type: number, body?: Buffer, calls: Call[] }} Func An imported one has no body. */
/** @typedef {ReturnType<typeof readModule>} Module */

/** @type {(what: string) => never} */
function refuse(what) {
  throw new Error(`The module has ${what}, which www/build/wasm/read.mjs does not know`);
}

/** How many numbers follow each instruction that has the prefix 0xfc. Those that name a segment are left out. */
const PREFIXED_OPERANDS = [0, 0, 0, 0, 0, 0, 0, 0, undefined, undefined, 2, 1, undefined, undefined, 2, 1, 1, 1];

/** Steps over what follows an instruction's first byte. @type {(reader: Reader, op: number) => void} */
function skipOperands(reader, op) {
  /** @type {(first: number, last: number) => boolean} */
  const within = (first, last) => op >= first && op <= last;
  let numbers = 0;
  if (within(0x02, 0x04) || within(0x0c, 0x0d) || within(0x20, 0x26) || within(0x3f, 0x42) || op === 0xd0) numbers = 1;
  else if (op === OP.callIndirect || within(0x28, 0x3e)) numbers = 2;
  else if (op === 0x0e) numbers = reader.number() + 1;
  else if (op === 0x1c) numbers = reader.number();
  else if (op === 0x43) reader.at += 4;
  else if (op === 0x44) reader.at += 8;
  else if (op === 0xfc) numbers = PREFIXED_OPERANDS[reader.number()] ?? refuse("an instruction on a segment");
  else if (!within(0x45, 0xc4) && ![0x00, 0x01, 0x05, OP.end, 0x0f, 0x1a, 0x1b, 0xd1].includes(op)) refuse(`the instruction ${op}`);
  for (; numbers > 0; numbers--) reader.number();
}

/** @type {(body: Buffer, readFunction: (reader: Reader) => Func) => Call[]} */
function callsIn(body, readFunction) {
  const reader = new Reader(body);
  reader.list(() => [reader.number(), reader.byte()]);
  const calls = [];
  while (!reader.isDone) {
    const start = reader.at;
    const op = reader.byte();
    if (op === OP.call) calls.push({ start, callee: readFunction(reader), end: reader.at });
    else skipOperands(reader, op);
  }
  return calls;
}

/** @type {(reader: Reader) => { type: number, size: number, most?: number }} */
function readTable(reader) {
  const type = reader.byte();
  const hasMost = reader.byte() === 1;
  return { type, size: reader.number(), most: hasMost ? reader.number() : undefined };
}

/** Gives its type, and whether it may change. @type {(reader: Reader) => number[]} */
function readGlobal(reader) {
  const type = [reader.byte(), reader.byte()];
  for (let op = reader.byte(); op !== OP.end; op = reader.byte()) skipOperands(reader, op);
  return type;
}

/** @param {Buffer} bytes */
export function readModule(bytes) {
  /** @type {Map<number, Buffer>} */
  const sections = new Map();
  let names;
  const file = new Reader(bytes.subarray(8));
  while (!file.isDone) {
    const id = file.byte();
    const content = new Reader(file.block());
    if (id !== SECTION.custom) sections.set(id, content.bytes);
    else if (String(content.block()) === "name") names = content;
  }
  /** @type {<T>(id: number, readItem: (reader: Reader) => T) => T[]} */
  const items = (id, readItem) => {
    const reader = new Reader(sections.get(id) ?? Buffer.of(0));
    return reader.list(() => readItem(reader));
  };

  const types = items(SECTION.type, (reader) => {
    if (reader.byte() !== TYPE.function) refuse("a type that is not a function's");
    return { parameters: reader.block(), results: reader.block() };
  });
  const imports = items(SECTION.import, (reader) => {
    const path = [String(reader.block()), String(reader.block())];
    if (reader.byte() !== KIND.function) refuse("an import that is not a function");
    return { path, type: reader.number() };
  });
  const ownTypes = items(SECTION.function, (reader) => reader.number());
  const bodies = items(SECTION.code, (reader) => reader.block());
  /** @type {Func[]} */
  const functions = [
    ...imports.map(({ type }) => ({ name: "", type, calls: [] })),
    ...ownTypes.map((type, at) => ({ name: "", type, body: bodies[at], calls: [] })),
  ];
  /** @type {(reader: Reader) => Func} */
  const readFunction = (reader) => functions[reader.number()] ?? refuse("a call of no function");
  for (const each of functions) if (each.body) each.calls = callsIn(each.body, readFunction);

  while (names && !names.isDone) {
    const isOfFunctions = names.byte() === 1;
    const reader = new Reader(names.block());
    if (isOfFunctions) reader.list(() => (readFunction(reader).name = String(reader.block())));
  }

  const exports = items(SECTION.export, (reader) => ({ name: String(reader.block()), kind: reader.byte(), index: reader.number() }));
  const tables = items(SECTION.table, readTable);
  /** The table that function pointers are indexes of. */
  const pointerTable = tables.findIndex(({ type }) => type === TYPE.functionReference);
  const segments = items(SECTION.element, (reader) => {
    const namesTable = reader.number() === 2;
    if (namesTable) reader.number();
    if (reader.byte() !== OP.i32Const || reader.number() !== 1) refuse("function pointers that do not start at 1");
    reader.at += namesTable ? 2 : 1;
    return reader.list(() => readFunction(reader));
  });
  if (segments.length !== 1) refuse("other than one list of function pointers");
  if (sections.has(SECTION.start)) refuse("a start section");
  return { sections, types, imports, functions, exports, tables, pointerTable, globals: items(SECTION.global, readGlobal), pointers: segments.flat() };
}

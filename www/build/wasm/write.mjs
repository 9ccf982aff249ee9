// Writes a module as a core and parts, which share its memory, tables and globals.
//
// A call from one file into another goes through a slot in the table of function pointers. Until a part is loaded its
// slots hold stubs, which have www/src/parts.ts load it and then call the slot again.
import { KIND, OP, SECTION, TYPE, block, constant, list, moduleOf, text, unsigned } from "./binary.mjs";

/** @typedef {import("./read.mjs").Func} Func */
/** @typedef {import("./read.mjs").Module} Module */
/** @typedef {import("./binary.mjs").Piece} Piece */

/** @type {(functions: Func[], first?: number) => Map<Func, number>} */
const numbered = (functions, first = 0) => new Map(functions.map((each, at) => [each, first + at]));

/** @type {(numbers: Map<Func, number>, wanted: Func) => number} */
function numberOf(numbers, wanted) {
  const number = numbers.get(wanted);
  if (number === undefined) throw new Error(`${wanted.name} is in no file`);
  return number;
}

class Writer {
  /**
   * @param {Module} module
   * @param {Set<Func>[]} files The core, and then the parts. A function may be in several parts.
   */
  constructor(module, files) {
    this.module = module;
    this.files = files.map((file) => module.functions.filter((each) => file.has(each)));
    const crossing = new Set(files.flatMap((file) => [...file].flatMap(({ calls }) => calls.map(({ callee }) => callee).filter((callee) => !file.has(callee)))));
    for (const pointer of module.pointers) crossing.delete(pointer);
    /** From slot 1 on. Rust's own pointers keep their places, and two of them may lead to one function. */
    this.table = [...module.pointers, ...new Set(this.files.flat().filter((each) => crossing.has(each)))];
    this.slots = numbered(this.table, 1);
    /** The file that fills each function's slot. */
    this.homes = new Map(this.files.flatMap((file, home) => file.map((each) => /** @type {const} */ ([each, home]))).toReversed());
    /** What the core exports and each part imports. */
    this.shared = [
      { kind: KIND.memory, index: 0, type: [0, 0] },
      ...module.tables.map(({ type }, index) => ({ kind: KIND.table, index, type: [type, 0, 0] })),
      ...module.globals.map((type, index) => ({ kind: KIND.global, index, type })),
    ].map((each, at) => ({ ...each, name: `shared${at}` }));
  }

  /** Calls the slot whose number is on the stack. @param {Func} callee */
  callSlot(callee) {
    return [OP.callIndirect, unsigned(callee.type), this.module.pointerTable];
  }

  /**
   * @param {Func} caller
   * @param {Map<Func, number>} indexes Of the functions in the caller's file.
   */
  code({ body = Buffer.of(), calls }, indexes) {
    const pieces = [];
    let done = 0;
    for (const { start, end, callee } of calls) {
      const index = indexes.get(callee);
      const call = index === undefined ? [constant(numberOf(this.slots, callee)), this.callSlot(callee)] : [OP.call, unsigned(index)];
      pieces.push(body.subarray(done, start), call);
      done = end;
    }
    return block([pieces, body.subarray(done)]);
  }

  /** Function 0 loads the part, and gives the slot's number back. @param {Func} absent */
  stub(absent) {
    const passed = Array.from(this.module.types[absent.type]?.parameters ?? [], (_, at) => [OP.localGet, unsigned(at)]);
    const load = [constant(numberOf(this.homes, absent) - 1), constant(numberOf(this.slots, absent)), OP.call, 0];
    return block([list([]), passed, load, this.callSlot(absent), OP.end]);
  }

  /**
   * @param {number} slot
   * @param {number[]} indexes The functions for it and the slots after it.
   */
  segment(slot, indexes) {
    const { pointerTable } = this.module;
    const offset = [constant(slot), OP.end];
    return [pointerTable === 0 ? [0, offset] : [2, pointerTable, offset, 0], list(indexes.map(unsigned))];
  }

  types() {
    const load = { parameters: [TYPE.i32, TYPE.i32], results: [TYPE.i32] };
    return list([...this.module.types, load].map(({ parameters, results }) => [TYPE.function, block(parameters), block(results)]));
  }

  core() {
    const { imports, types, tables, pointerTable, exports, functions } = this.module;
    const present = this.files[0] ?? [];
    const absent = [...new Set(this.files.flat())].filter((each) => this.slots.has(each) && this.homes.get(each) !== 0);
    const defined = present.slice(imports.length);
    const indexes = numbered(present, 1);
    const withStubs = numbered([...present, ...absent], 1);
    const allImports = [{ path: ["parts", "load"], type: types.length }, ...imports];
    /** @type {(index: number) => number} */
    const renumbered = (index) => numberOf(indexes, /** @type {Func} */ (functions[index]));
    const allExports = [...exports, ...this.shared].map(({ name, kind, index }) => [text(name), kind, unsigned(kind === KIND.function ? renumbered(index) : index)]);
    const allTables = tables.map(({ type, size, most }, at) => {
      if (at === pointerTable) return [type, 0, unsigned(this.table.length + 1)];
      return most === undefined ? [type, 0, unsigned(size)] : [type, 1, unsigned(size), unsigned(most)];
    });
    /** @type {Map<number, Piece>} */
    const sections = new Map(this.module.sections);
    sections.set(SECTION.type, this.types());
    sections.set(SECTION.import, list(allImports.map(({ path, type }) => [path.map(text), KIND.function, unsigned(type)])));
    sections.set(SECTION.function, list([...defined, ...absent].map(({ type }) => unsigned(type))));
    sections.set(SECTION.table, list(allTables));
    sections.set(SECTION.export, list(allExports));
    sections.set(SECTION.element, list([this.segment(1, this.table.map((each) => numberOf(withStubs, each)))]));
    sections.set(SECTION.code, list([...defined.map((each) => this.code(each, indexes)), ...absent.map((each) => this.stub(each))]));
    return moduleOf(sections);
  }

  /** @param {Func[]} functions */
  part(functions) {
    const indexes = numbered(functions);
    /** @type {{ slot: number, indexes: number[] }[]} */
    const runs = [];
    for (const [at, each] of this.table.entries()) {
      const index = indexes.get(each);
      const last = runs.at(-1);
      if (index === undefined) continue;
      if (last && last.slot + last.indexes.length === at + 1) last.indexes.push(index);
      else runs.push({ slot: at + 1, indexes: [index] });
    }
    return moduleOf([
      [SECTION.type, this.types()],
      [SECTION.import, list(this.shared.map(({ name, kind, type }) => [text("core"), text(name), kind, type]))],
      [SECTION.function, list(functions.map(({ type }) => unsigned(type)))],
      [SECTION.element, list(runs.map((run) => this.segment(run.slot, run.indexes)))],
      [SECTION.code, list(functions.map((each) => this.code(each, indexes)))],
    ]);
  }
}

/**
 * @param {Module} module
 * @param {Set<Func>} core It has every imported and exported function.
 * @param {Set<Func>[]} parts
 */
export function writeFiles(module, core, parts) {
  const writer = new Writer(module, [core, ...parts]);
  return { core: writer.core(), parts: writer.files.slice(1).map((functions) => writer.part(functions)) };
}

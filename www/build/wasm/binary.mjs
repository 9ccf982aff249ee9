// The pieces of WebAssembly's binary format: https://webassembly.github.io/spec/core/binary/

export const SECTION = { custom: 0, type: 1, import: 2, function: 3, table: 4, memory: 5, global: 6, export: 7, start: 8, element: 9, code: 10 };
/** What is imported or exported. */
export const KIND = { function: 0, table: 1, memory: 2, global: 3 };
export const OP = { end: 0x0b, call: 0x10, callIndirect: 0x11, localGet: 0x20, i32Const: 0x41 };
export const TYPE = { i32: 0x7f, function: 0x60, functionReference: 0x70 };

export class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    return this.bytes.readUint8(this.at++);
  }

  /** An unsigned number. It also steps over a signed one. */
  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their count. */
  block() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /**
   * @template T
   * @param {() => T} readItem
   */
  list(readItem) {
    return Array.from({ length: this.number() }, readItem);
  }
}

/** @typedef {number | Uint8Array | Pieces} Piece A byte, or bytes in any nesting. */
/** @typedef {Piece[]} Pieces */

/** @type {(piece: Piece) => Uint8Array} */
export function joined(piece) {
  if (typeof piece === "number") return Uint8Array.of(piece);
  return Array.isArray(piece) ? Buffer.concat(piece.map(joined)) : piece;
}

/** @type {(value: number) => number[]} */
export const unsigned = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >> 7)]);

/** @type {(value: number) => number[]} */
const signed = (value) => (value < 64 ? [value] : [(value & 127) | 128, ...signed(value >> 7)]);

/** The instruction that gives this number, which is not negative. @type {(value: number) => Piece} */
export const constant = (value) => [OP.i32Const, signed(value)];

/** @type {(items: Piece[]) => Piece} */
export const list = (items) => [unsigned(items.length), items];

/** @type {(content: Piece) => Piece} */
export function block(content) {
  const bytes = joined(content);
  return [unsigned(bytes.length), bytes];
}

/** @type {(value: string) => Piece} */
export const text = (value) => block(Buffer.from(value));

/** @param {Iterable<[id: number, content: Piece]>} sections */
export function moduleOf(sections) {
  const written = [...sections].map(([id, content]) => [id, block(content)]);
  return Buffer.concat([Buffer.from("\0asm\x01\0\0\0"), joined(written)]);
}

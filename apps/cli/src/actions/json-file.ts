import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import { InputError } from '#kernel';
import { MIB, nameOfInput, readInput } from '../input.js';

/** Counted from 1, in UTF-16 code units. */
export interface Place {
  line: number;
  column: number;
}

const MAX_FILE_BYTES = 16 * MIB;

/** A JSON file, with comments and trailing commas allowed, that knows where each of its values stands. */
export class JsonFile {
  readonly name: string;
  /** As much as could be read. */
  readonly root: Node | undefined;
  readonly errors: ParseError[] = [];

  constructor(
    readonly path: string,
    readonly source: string,
  ) {
    this.name = nameOfInput(path);
    try {
      this.root = parseTree(source, this.errors, { allowTrailingComma: true });
    } catch (cause) {
      throw new InputError(`${this.name} is nested too deeply`, { cause });
    }
  }

  static async read(path: string): Promise<JsonFile> {
    return new JsonFile(path, await readInput(path, MAX_FILE_BYTES));
  }

  placeOf({ offset }: { offset: number }): Place {
    const lines = this.source.slice(0, offset).split(/\r\n?|\n/);
    return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }
}

import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, mkdirSync, read, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { createDeflate, deflateSync, inflateSync } from "node:zlib";
import type { Env } from "../../goal/env.ts";
import { type Git, GitError, NO_OUTSIDE_SETTINGS, stream } from "../git.ts";
import { statOf } from "../paths.ts";
import { damaged, writeWhole } from "../storage.ts";

const CHUNK_BYTES = 256 << 10;
const CACHE_BYTES = 8 << 20;
const LARGEST_CACHED_BLOB = 64 << 10;

/** The header and exactly `size` bytes, even of a file that shrinks meanwhile; the next snapshot reads that again. */
async function* blobChunks(file: number, size: number): AsyncGenerator<Buffer> {
  yield Buffer.from(`blob ${size}\0`);
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, size - position));
    await promisify(read)(file, chunk, 0, chunk.length, position);
    yield chunk;
  }
}

/**
 * The goal's private git object store. Objects are hashed and written in this process, so a snapshot starts no
 * program, takes no lock and obeys no git setting. Git is asked only for what is packed, and for diffs.
 */
export class Objects {
  readonly dir: string;
  readonly git: Git;
  /** Objects known to be borrowed from the user's repository, which need no copy. */
  borrowed = new Set<string>();
  readonly #recent = new Map<string, Buffer>();
  #recentBytes = 0;

  constructor(stateDir: string, env: Env) {
    this.dir = join(stateDir, "snapshots");
    this.git = { cwd: "/", env: { PATH: env.PATH, GIT_DIR: this.dir, ...NO_OUTSIDE_SETTINGS } };
  }

  create(): void {
    for (const folder of ["objects", "refs"]) mkdirSync(join(this.dir, folder), { recursive: true, mode: 0o700 });
    writeWhole(join(this.dir, "HEAD"), "ref: refs/heads/none\n");
    writeWhole(join(this.dir, "config"), "[core]\nbare = true\nquotePath = false\nbigFileThreshold = 4m\n");
  }

  write(type: "blob" | "tree", content: Buffer): string {
    const header = Buffer.from(`${type} ${content.length}\0`);
    const id = createHash("sha1").update(header).update(content).digest("hex");
    if (!this.#has(id)) writeWhole(this.#file(id), deflateSync(Buffer.concat([header, content]), { level: 1 }));
    if (type === "tree") this.#remember(id, content);
    return id;
  }

  /** Stores an open file that is too large to hold in memory. */
  async writeLarge(file: number, size: number): Promise<string> {
    const first = createHash("sha1");
    for await (const chunk of blobChunks(file, size)) first.update(chunk);
    const known = first.digest("hex");
    if (this.#has(known)) return known;

    // It is hashed again as it is stored, in case it has changed in between.
    const second = createHash("sha1");
    const draft = join(this.dir, `large-${randomUUID()}`);
    try {
      const hashed = Readable.from(blobChunks(file, size), { highWaterMark: 1 }).on("data", (chunk) =>
        second.update(chunk),
      );
      await pipeline(
        hashed,
        createDeflate({ level: 1, chunkSize: 1 << 18 }),
        createWriteStream(draft, { mode: 0o600 }),
      );
      const id = second.digest("hex");
      mkdirSync(dirname(this.#file(id)), { recursive: true });
      renameSync(draft, this.#file(id));
      return id;
    } finally {
      rmSync(draft, { force: true });
    }
  }

  async readAll(ids: Iterable<string>): Promise<Map<string, Buffer>> {
    return new Map(await Array.fromAsync(this.read(ids)));
  }

  /** Each distinct object once, in no fixed order. */
  async *read(ids: Iterable<string>): AsyncGenerator<[string, Buffer]> {
    const packed: string[] = [];
    for (const id of new Set(ids)) {
      if (!/^[0-9a-f]{40}$/.test(id)) throw damaged(this.dir, `${JSON.stringify(id)} names no snapshot`);
      const content = this.#recent.get(id) ?? this.#readLoose(id);
      if (content) yield [id, content];
      else packed.push(id);
    }
    try {
      if (packed.length > 0) yield* this.#readPacked(packed);
    } catch (error) {
      throw error instanceof GitError ? damaged(this.dir, error.message) : error;
    }
  }

  /** A power cut can leave an empty file, which is then written again. */
  #has(id: string): boolean {
    return this.borrowed.has(id) || Boolean(statOf(this.#file(id))?.size);
  }

  #file(id: string): string {
    return `${this.dir}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  #readLoose(id: string): Buffer | undefined {
    try {
      const object = inflateSync(readFileSync(this.#file(id)));
      return object.subarray(object.indexOf(0) + 1);
    } catch {
      // Git looks in the packs, and says what is wrong if it is not there either.
      return undefined;
    }
  }

  async *#readPacked(ids: string[]): AsyncGenerator<[string, Buffer]> {
    let chunks: Buffer[] = [];
    let held = 0;
    let needed = 0;
    for await (const chunk of stream(this.git, ["cat-file", "--batch"], { input: `${ids.join("\n")}\n` })) {
      chunks.push(chunk);
      held += chunk.length;
      if (held < needed) continue;
      let rest = Buffer.concat(chunks);
      for (let lineEnd = rest.indexOf(10); lineEnd >= 0; lineEnd = rest.indexOf(10)) {
        const [id = "", type, size] = rest.toString("latin1", 0, lineEnd).split(" ");
        if (size === undefined) throw damaged(this.dir, `object ${id} is missing`);
        needed = lineEnd + Number(size) + 2;
        if (rest.length < needed) break;
        const content = rest.subarray(lineEnd + 1, needed - 1);
        if (type === "tree" || content.length <= LARGEST_CACHED_BLOB) this.#remember(id, content);
        yield [id, content];
        rest = rest.subarray(needed);
        needed = 0;
      }
      chunks = [rest];
      held = rest.length;
    }
  }

  #remember(id: string, content: Buffer): void {
    if (this.#recent.has(id)) return;
    if (this.#recentBytes > CACHE_BYTES) {
      this.#recent.clear();
      this.#recentBytes = 0;
    }
    // Not `Buffer.from`: a slice of Node's shared pool would keep the whole pool alive.
    this.#recent.set(id, Buffer.alloc(content.length, content));
    this.#recentBytes += content.length + 200;
  }
}

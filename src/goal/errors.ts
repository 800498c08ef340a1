/** Bad input, or a request that cannot be met. The message names the cause and the fix; the command exits 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** The store or the disk under it failed. The message names the file and the fix; the command exits 1. */
export class StorageError extends Error {
  override name = "StorageError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

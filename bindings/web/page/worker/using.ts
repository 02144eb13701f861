/** Frees an object of the module once `use` is done with it. */
export async function using<Held extends { free(): void }, T>(
  held: Held,
  use: (held: Held) => T,
): Promise<Awaited<T>> {
  try {
    return await use(held);
  } finally {
    held.free();
  }
}

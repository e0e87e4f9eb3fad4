/** Numbered files have 20 digits, so that names sort as their numbers do. */
export function numberedName(number: number, extension: string): string {
  return `${String(number).padStart(20, '0')}.${extension}`;
}

/** The number that a name starts with, if it is that of a numbered file. */
export function numberOf(name: string): number | undefined {
  return /^\d{20}\./.test(name) ? Number(name.slice(0, 20)) : undefined;
}

/** The numbers of the numbered files among sorted names. */
export function numbersAmong(names: readonly string[], extension: string): number[] {
  return names.filter((name) => name.slice(21) === extension).flatMap((n) => numberOf(n) ?? []);
}

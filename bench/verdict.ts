/** The word that begins a line of figures. A missed target also fails the benchmark. */
export function verdict(isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return isMet ? 'ok' : 'MISSED';
}

export function report(isMet: boolean, line: string): void {
  console.log(`${verdict(isMet).padEnd(7)}${line}`);
}

import { flag, type Flag, integer, text } from './options.ts';

export function listeningFlags(port: number): { host: Flag<string>; port: Flag<number> } {
  return {
    host: flag(text('<address>'), '127.0.0.1', 'the address to listen on'),
    port: flag(integer(0, 65_535), port, 'the port; 0 takes a free one'),
  };
}

/** The output of a command that prints a line, and then serves until it is stopped. */
export async function* untilStopped(line: string): AsyncGenerator<string> {
  yield `${line}\n`;
  await new Promise(() => undefined);
}

import { setTimeout as sleep } from 'node:timers/promises';

/** Nothing stored depends on a farewell, so one that hangs is not waited for. */
const DEADLINE_MS = 3000;

const farewells: (() => Promise<void>)[] = [];

/** Has `farewell` run when the command ends or is stopped, such as to leave a consumer group. */
export function atEnd(farewell: () => Promise<void>): void {
  farewells.push(farewell);
}

/** Runs the farewells, the newest first. */
export async function sayFarewells(): Promise<void> {
  const all = async (): Promise<void> => {
    for (const farewell of farewells.splice(0).reverse()) await farewell().catch(() => undefined);
  };
  await Promise.race([all(), sleep(DEADLINE_MS, undefined, { ref: false })]);
}

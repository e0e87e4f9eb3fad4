import { expect, onTestFinished } from 'vitest';
import { groupEnds, launch, until } from './cli.ts';

/** Starts `greenfork dashboard` on a free port. */
export async function startDashboard(cwd: string, ...args: string[]) {
  const server = launch(['dashboard', '--port', '0', '--json', ...args], { cwd });
  await Promise.race([until(() => server.stdout().includes('\n'), 'it listens'), server.done]);
  expect(server.stdout(), server.stderr()).toContain('url');
  let stopped: typeof server.done | undefined;
  const stop = async () => {
    if (!stopped) process.kill(server.pid, 'SIGINT');
    const ending = await (stopped ??= server.done);
    await groupEnds(server.pid);
    return ending;
  };
  onTestFinished(async () => void (await stop()));
  return { url: JSON.parse(server.stdout()).url as string, stop };
}

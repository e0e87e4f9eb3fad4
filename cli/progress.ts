import cliProgress from 'cli-progress';

/** Where stderr is no terminal, a line is printed this often instead of a bar being redrawn. */
const LOG_INTERVAL_MS = 10_000;
const STEPS = 1000;

export function notify(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** A progress bar on stderr. */
export class Progress {
  private readonly bar: cliProgress.SingleBar;

  constructor(label: string) {
    this.bar = new cliProgress.SingleBar(
      {
        format: `${label.padEnd(10)} {bar} {percentage}%  {duration_formatted}  {note}`,
        barsize: 24,
        // Otherwise the bar turns the terminal's wrapping off, and a kill would leave it so.
        linewrap: true,
        noTTYOutput: true,
        notTTYSchedule: LOG_INTERVAL_MS,
      },
      cliProgress.Presets.shades_classic,
    );
    this.bar.start(STEPS, 0, { note: '' });
  }

  update(share: number, note = ''): void {
    this.bar.update(Math.round(share * STEPS), { note });
  }

  stop(): void {
    this.bar.stop();
  }
}

export async function withProgress<T>(
  label: string,
  work: (onProgress: (share: number) => void) => Promise<T>,
): Promise<T> {
  const progress = new Progress(label);
  try {
    return await work((share) => progress.update(share));
  } finally {
    progress.stop();
  }
}

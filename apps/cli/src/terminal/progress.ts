import type { Progress } from '#intake';

const BAR_WIDTH = 24;
const REDRAW_EVERY_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

type Listener = (progress: Progress) => void;

/** Shows the progress of some work on standard error, if that is a terminal, and clears it afterwards. */
export async function withProgress<T>(
  label: string,
  work: (onProgress?: Listener) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work();
  let drawnAt = 0;
  try {
    return await work((progress) => {
      if (Date.now() - drawnAt < REDRAW_EVERY_MS) return;
      drawnAt = Date.now();
      process.stderr.write(`${CLEAR_LINE}${label} ${describeProgress(progress)}`);
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}

function describeProgress({ done, total }: Progress): string {
  if (total === null) return done.toLocaleString('en');
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
  return `${bar} ${done.toLocaleString('en')} of ${total.toLocaleString('en')}`;
}

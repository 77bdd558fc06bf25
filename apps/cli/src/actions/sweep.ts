import { Sweeper } from '#intake';
import { print, printJson, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { withRuntime } from '../with-runtime.js';

export async function sweep({ all, json }: { all?: boolean; json?: boolean }): Promise<void> {
  const result = await withRuntime((runtime) =>
    withProgress('Checking', (onProgress) => runtime.get(Sweeper).sweep({ all, onProgress })),
  );
  const { runs, parked } = result;
  if (parked > 0) say(`Runs that kept failing and are parked: ${parked}. See "sello doctor"`);
  if (json) printJson(result);
  else print(runs === 1 ? '1 run completed' : `${runs} runs completed`);
}

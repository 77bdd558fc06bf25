import { EventLog } from '#kernel';
import { print, printJson } from '../terminal/output.js';
import { withRuntime } from '../with-runtime.js';

export function requeue({ json }: { json?: boolean }): Promise<void> {
  return withRuntime(async (runtime) => {
    const { queue } = runtime.get(EventLog);
    const { parked } = await queue.depth();
    await queue.replayParked();
    if (json) printJson({ requeued: parked });
    else if (parked === 0) print('Nothing is parked.');
    else print(`Put ${parked} back in the queue. A worker or "sello sweep" will take it from there.`);
  });
}

import { Syncer } from '#intake';
import { print, printJson, safe, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { withRuntime } from '../with-runtime.js';

export async function sync(options: { json?: boolean }): Promise<void> {
  const result = await withRuntime((runtime) =>
    withProgress('Servers read:', (onProgress) => runtime.get(Syncer).sync({ onProgress })),
  );
  if (options.json) {
    printJson(result);
    return;
  }
  const { added, updated, unchanged, deleted, rejected } = result;
  for (const { server, reason } of rejected) say(safe(`Rejected ${server ?? 'a row'}: ${reason}`));
  print(
    `${added} added, ${updated} updated, ${unchanged} unchanged, ${deleted} deleted, ${rejected.length} rejected`,
  );
}

import { TakeDownEvidence, takeDownSchema } from '#audit';
import { parseInput } from '#kernel';
import { print } from '../terminal/output.js';
import { OPERATOR, withRuntime } from '../with-runtime.js';

export async function takeDown(digest: string, reason: string): Promise<void> {
  const request = parseInput(takeDownSchema, { digest, reason }, 'Bad option');
  const isNew = await withRuntime((runtime) => runtime.execute(new TakeDownEvidence(request, OPERATOR)));
  print(isNew ? `Took down ${digest}` : `${digest} was taken down already`);
}

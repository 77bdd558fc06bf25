import { openRuntime, processVariables, type Runtime } from '#runtime';

/** Whoever is at the command line. */
export const OPERATOR = { actor: 'operator' };

/** Opens Sello on the process's settings for the length of one command. */
export async function withRuntime<T>(work: (runtime: Runtime) => Promise<T>): Promise<T> {
  const runtime = await openRuntime({ env: processVariables() });
  try {
    return await work(runtime);
  } finally {
    await runtime.close();
  }
}

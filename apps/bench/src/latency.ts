import { request } from 'undici';
import { secondsOf } from './measure.js';

/** The milliseconds that one page takes. A refusal would be quick, so it stops the benchmark. */
export async function latencyOf(url: string): Promise<number> {
  const seconds = await secondsOf(async () => {
    const { statusCode, body } = await request(url);
    await body.arrayBuffer();
    if (statusCode !== 200) throw new Error(`${url} answered ${statusCode}`);
  });
  return seconds * 1000;
}

import { connect } from 'node:net';
import { secondsOf } from './measure.js';

const CONNECTIONS = 32;
const DURATION_MS = 400;

/**
 * Requests a second, going round `paths` on kept-alive connections. It reads no more of a reply than its status and
 * length, because a full HTTP client is slower than the servers and would measure itself.
 */
export async function requestRate(url: string, paths: readonly string[]): Promise<number> {
  const { hostname, port, host } = new URL(url);
  const requests = paths.map((path) => Buffer.from(`GET ${path} HTTP/1.1\r\nHost: ${host}\r\n\r\n`));
  const endsAt = performance.now() + DURATION_MS;
  let sent = 0;
  const visit = (): Promise<void> =>
    new Promise((resolve, reject) => {
      let unread = 0;
      const ask = (): boolean => socket.write(requests[sent++ % requests.length] ?? '');
      const socket = connect(Number(port), hostname, ask).on('error', reject).on('close', resolve);
      socket.on('data', (chunk: Buffer) => {
        unread = (unread === 0 ? lengthOfReply(chunk) : unread) - chunk.length;
        if (Number.isNaN(unread))
          socket.destroy(new Error(`${url} answered ${chunk.toString('latin1', 0, 40)}`));
        else if (unread > 0) return;
        else if (performance.now() < endsAt) ask();
        else socket.end();
      });
    });
  const seconds = await secondsOf(() => Promise.all(Array.from({ length: CONNECTIONS }, visit)));
  return sent / seconds;
}

/** NaN unless it is a 200 with a length. */
function lengthOfReply(start: Buffer): number {
  const head = start.toString('latin1', 0, start.indexOf('\r\n\r\n') + 4);
  return head.startsWith('HTTP/1.1 200')
    ? head.length + Number(/content-length: (\d+)/i.exec(head)?.[1])
    : NaN;
}

import type { Conversation } from './conversation.js';
import { LIMITS } from './limits.js';
import { NOTES } from './notes.js';
import { isRefusal, listen } from './rpc.js';
import { type Sighting, sighting, unanswered } from './sighting.js';

/** Opens the stream, waits for the event that names its message endpoint, and hangs up. Nothing is posted. */
export async function probeLegacySse(conversation: Conversation): Promise<Sighting> {
  const opened = await listen(conversation, {
    method: 'GET',
    headers: { accept: 'text/event-stream' },
    timeoutMs: LIMITS.legacySseMs,
  });
  if (opened.heard.kind === 'endpoint') return { ...sighting('ok'), notes: [NOTES.legacySse] };
  return { ...unanswered(opened), mayBeOtherTransport: isRefusal(opened.head?.status) };
}

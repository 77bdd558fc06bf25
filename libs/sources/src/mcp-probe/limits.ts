export const LIMITS = {
  requestMs: 15_000,
  legacySseMs: 10_000,
  /** For requests that cannot change the outcome: OAuth metadata, and closing the session. */
  asideMs: 5000,
  /** For all of a probe's requests together, without the waits for the host's turn. */
  probeMs: 60_000,
  replyBytes: 4 * 1024 * 1024,
  metadataBytes: 64 * 1024,
  toolPages: 5,
  /** For a server's name and versions, and for a URL quoted in a note. */
  labelBytes: 300,
} as const;

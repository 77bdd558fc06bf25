export interface Tool {
  name: string;
  description?: string;
  inputSchema?: unknown;
  annotations?: Record<string, unknown>;
  [field: string]: unknown;
}

/** Each is named after the reason that a probe of it gives. */
export type Failure =
  'http-4xx' | 'connect' | 'http-5xx' | 'timeout' | 'not-mcp' | 'rate-limited' | 'handshake-rejected';

export type Behaviour = 'ok' | 'legacy-sse' | 'modern-only' | 'sign-in' | 'sign-in-oauth' | Failure;

export interface EndpointSpec {
  behaviour?: Behaviour;
  /** A tool without an `inputSchema` is served with an empty one. */
  tools?: readonly Tool[];
  instructions?: string;
  serverName?: string;
  serverVersion?: string;
  framing?: 'json' | 'sse';
  /** Issues a session id and insists on it. */
  sessions?: boolean;
  /** Tools in one page; all of them unless given. */
  pageSize?: number;
  /** Any label. Endpoints with the same one share a port, as do all those with none. */
  host?: string;
}

export const DEFAULT_TOOLS: readonly Tool[] = [
  { name: 'list_notes', description: 'Lists the notes in a notebook.', annotations: { readOnlyHint: true } },
  { name: 'create_note', description: 'Adds a note to a notebook.', annotations: { destructiveHint: false } },
  { name: 'delete_note', description: 'Deletes one note for good.', annotations: { destructiveHint: true } },
];

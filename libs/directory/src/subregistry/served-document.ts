import { z } from 'zod';
import { isObject, type JsonObject, type Listing, OFFICIAL_META, VERDICT_META } from '#verification/core';

const PUBLISHER_META = 'io.modelcontextprotocol.registry/publisher-provided';
const CURRENT_SCHEMA = 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json';
/** A document of an earlier schema has been converted, so its own `$schema` no longer describes it. */
const FIRST_MODERN_SCHEMA = '2025-09-29';
const URI =
  /^[a-z][a-z0-9+.-]*:(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9a-f]{2})+(?:#(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9a-f]{2})*)?$/i;

const string = optional(z.string());
const flag = optional(z.boolean());
const uri = z.string().trim().transform(escapeUri).pipe(z.string().regex(URI));

const input = z.object({
  description: string,
  format: optional(z.enum(['string', 'number', 'boolean', 'filepath'])),
  isRequired: flag,
  isSecret: flag,
  value: string,
  default: string,
  placeholder: string,
  choices: listOf(z.string()),
});
const variables = optional(z.record(z.string(), input.catch({})));
const namedInput = input.extend({ name: z.string(), variables });

const anyArgument = input.extend({ name: string, valueHint: string, isRepeated: flag, variables });
const argument = z.union([
  anyArgument.extend({ type: z.literal('named'), name: z.string() }),
  anyArgument
    .extend({ type: z.literal('positional').catch('positional') })
    .transform((each) =>
      (each.value ?? each.valueHint) === undefined ? { ...each, valueHint: each.name ?? 'value' } : each,
    ),
]);

const httpTransport = z.object({
  type: z.enum(['streamable-http', 'sse']).catch('streamable-http'),
  url: z
    .string()
    .trim()
    .regex(/^https?:\/\/\S+$/),
  headers: listOf(namedInput),
});
const stdioTransport = z.object({ type: z.literal('stdio') });

const packageSchema = z.object({
  registryType: z.string().trim().catch('unknown'),
  registryBaseUrl: optional(uri),
  identifier: z.string().trim().min(1),
  version: optional(
    z
      .union([z.string().trim().min(1), z.number().transform(String)])
      .refine((version) => version !== 'latest'),
  ),
  fileSha256: optional(z.string().regex(/^[a-f0-9]{64}$/)),
  runtimeHint: string,
  transport: z.union([stdioTransport, httpTransport]).catch({ type: 'stdio' }),
  runtimeArguments: listOf(argument),
  packageArguments: listOf(argument),
  environmentVariables: listOf(namedInput),
});

const repositorySchema = z.preprocess(
  (value) => (typeof value === 'string' ? { url: value } : value),
  z
    .object({ url: uri, source: string, id: string, subfolder: string })
    .transform((each) => ({ ...each, source: each.source ?? forgeOf(each.url) })),
);

const iconSchema = z.object({
  src: uri.refine((src) => src.length <= 255),
  mimeType: optional(z.enum(['image/png', 'image/jpeg', 'image/jpg', 'image/svg+xml', 'image/webp'])),
  sizes: listOf(z.string().regex(/^(\d+x\d+|any)$/)),
  theme: optional(z.enum(['light', 'dark'])),
});

const brief = z
  .string()
  .min(1)
  .transform((value) => shorten(value, 100));

const documentSchema = z.object({
  title: optional(brief),
  description: optional(brief),
  websiteUrl: optional(uri),
  repository: optional(repositorySchema),
  icons: listOf(iconSchema),
  packages: listOf(packageSchema),
  remotes: listOf(httpTransport.extend({ variables })),
});

/**
 * A stored server.json as today's schema allows it. What is required is mended, and what is optional and invalid
 * is left out. So are unknown fields: a client that ignores case would install from a `Packages` that we never checked.
 */
export function servedDocument(document: JsonObject, name: string, version: string): JsonObject {
  const { description, ...rest } = documentSchema.parse(document);
  const provided = isObject(document._meta) ? document._meta[PUBLISHER_META] : undefined;
  return {
    $schema: schemaOf(document.$schema),
    name,
    description: description ?? shorten(name, 100),
    version,
    ...rest,
    ...(isObject(provided) && { _meta: { [PUBLISHER_META]: withoutOurKeys(provided) } }),
  };
}

export function versionOf({ version }: Listing): string {
  return shorten(version ?? '0.0.0', 255);
}

function schemaOf(declared: unknown): string {
  const url = uri.safeParse(declared).data ?? '';
  const date = /^https:\/\/static\.modelcontextprotocol\.io\/schemas\/([\d-]{10})\//.exec(url)?.[1] ?? '';
  return date >= FIRST_MODERN_SCHEMA ? url : CURRENT_SCHEMA;
}

/** At any depth, so that not even a careless client can take a publisher's word for ours or the registry's. */
function withoutOurKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutOurKeys);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(
    ([key]) => ![OFFICIAL_META, VERDICT_META].includes(key.toLowerCase()),
  );
  return Object.fromEntries(entries.map(([key, child]) => [key, withoutOurKeys(child)]));
}

function optional<T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> {
  return schema.optional().catch(undefined).optional();
}

/** Keeps the valid items. A lone object is a list of one, as it is for the checks. */
function listOf<T>(item: z.ZodType<T>): z.ZodOptional<z.ZodType<T[] | undefined>> {
  const list = z.preprocess((value) => (isObject(value) ? [value] : value), z.array(z.unknown()));
  return optional(list.transform((items) => items.flatMap((each) => item.safeParse(each).data ?? [])));
}

function escapeUri(address: string): string {
  return URI.test(address) ? address : (URL.parse(address)?.href ?? '');
}

function forgeOf(url: string): string {
  return /\b(github|gitlab)\.com\b/.exec(url)?.[1] ?? 'git';
}

function shorten(value: string, length: number): string {
  const characters = Array.from(value);
  return characters.length <= length ? value : `${characters.slice(0, length - 1).join('')}…`;
}

export const IMPORT_LIMITS = { bytes: 256 * 1024 * 1024, rows: 1_000_000 };

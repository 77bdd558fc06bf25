/** `pathTo('servers', name)` is a listing's page; likewise its timeline, claim and report pages. */
export function pathTo(
  section: 'servers' | 'timeline' | 'claim' | 'report' | 'badge' | 'feeds/servers' | 'api/v1/servers',
  name: string,
): string {
  return `/${section}/${encodeURIComponent(name.toWellFormed())}`;
}

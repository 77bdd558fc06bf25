import type { Reading } from './readings.js';

interface GaugeDefinition {
  name: string;
  help: string;
  /** With a label, `read` gives a value for each. */
  label?: string;
  read: (reading: Reading) => number | [label: string, value: number][] | undefined;
}

export const GAUGES: readonly GaugeDefinition[] = [
  {
    name: 'sello_store_up',
    help: 'Whether the event store answered during this scrape',
    read: ({ queue }) => (queue ? 1 : 0),
  },
  {
    name: 'sello_queue_depth',
    help: 'Runs waiting or in a worker’s hands',
    read: ({ queue }) => queue?.waiting,
  },
  {
    name: 'sello_queue_parked',
    help: 'Runs set aside after failing repeatedly; sello requeue replays them',
    read: ({ queue }) => queue?.parked,
  },
  {
    name: 'sello_oldest_due_run_age_seconds',
    help: 'How long the longest-waiting run has been due; 0 if none is',
    read: oldestDueSeconds,
  },
  {
    name: 'sello_projection_lag_seconds',
    help: 'How long since a read model was last at the head of the log; 0 while it is',
    label: 'projection',
    read: ({ readModels }) =>
      readModels.all().map((model) => [model.status().name, model.status().lagSeconds]),
  },
  {
    name: 'sello_upstream_quota_remaining',
    help: 'Requests left, as an upstream last told this node',
    label: 'upstream',
    read: ({ network }) =>
      network.upstreams.flatMap(({ name, quota }) => (quota ? [[name, quota.remaining]] : [])),
  },
  {
    name: 'sello_upstream_paused',
    help: 'Whether this node is waiting out an upstream’s rate limit',
    label: 'upstream',
    read: ({ network }) =>
      network.upstreams.map(({ name, pausedUntil }) => [name, pausedUntil === null ? 0 : 1]),
  },
  {
    name: 'sello_cases_open',
    help: 'Cases that are not resolved',
    read: ({ desk }) => desk.caseCounts().open,
  },
  {
    name: 'sello_cases_overdue',
    help: 'Open cases past their deadline',
    read: ({ desk }) => desk.caseCounts().overdue,
  },
  {
    name: 'sello_listings',
    help: 'Listings, by mark',
    label: 'mark',
    read: ({ directory }) => Object.entries(directory.stats().marks),
  },
];

function oldestDueSeconds({ directory, now }: Reading): number {
  return Math.max(0, Date.parse(now) - Date.parse(directory.oldestDueAt(now) ?? now)) / 1000;
}

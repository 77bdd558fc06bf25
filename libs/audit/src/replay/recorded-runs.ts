import type { Judgement, ListingState, RecordedRun, ToolChange } from '#verification/core';
import type { LoggedEvent } from './derivation.js';

/** Every run in a listing's stream, oldest first. */
export function recordedRuns(server: string, events: readonly LoggedEvent[]): RecordedRun[] {
  const runs: RecordedRun[] = [];
  let judgement: Judgement | null = null;
  let toolChanges: ToolChange[] = [];
  for (const event of events) {
    if (event.type === 'ChecksJudged') judgement = event.data.judgement;
    if (event.type === 'ToolsChanged') toolChanges = event.data.changes;
    if (event.type !== 'CheckRunCompleted' || !judgement) continue;
    runs.push({ server, run: event.data, judgement, toolChanges });
    toolChanges = [];
  }
  return runs;
}

/** The run that the mark rests on, with its verdict under the corrections in force; else the last run. */
export function currentRunOf({ standing }: ListingState, runs: readonly RecordedRun[]): RecordedRun | null {
  const brief = standing.basis ?? standing.lastRun;
  const recorded = runs.findLast(({ run }) => run.runId === brief?.runId);
  return recorded && brief ? { ...recorded, run: { ...recorded.run, verdict: brief.verdict } } : null;
}

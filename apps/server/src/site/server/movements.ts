import { type CheckReport, type Report, type Text, text } from '#verification/core';
import { figure } from '../wording.js';

type Points = Pick<CheckReport, 'id' | 'title' | 'outcome' | 'earned' | 'weight'>;
type Result = Pick<Report, 'policyVersion'> & { checks: Points[] };

/** What moved the score between two runs: each check whose points changed, or that began or ceased to count. */
export function movements(before: Result, after: Result): Text[] {
  const titles = new Map([...before.checks, ...after.checks].map(({ id, title }) => [id, title]));
  const moved = [...titles].flatMap(([id, title]) => {
    const [from, to] = [pointsIn(before, id), pointsIn(after, id)];
    if (from.en === to.en) return [];
    return text(`${title}: from ${from.en} to ${to.en}`, `${title}: de ${from.es} a ${to.es}`);
  });
  if (before.policyVersion === after.policyVersion) return moved;
  const version = after.policyVersion;
  return [
    text(`The policy changed to version ${version}`, `La política pasó a la versión ${version}`),
    ...moved,
  ];
}

function pointsIn({ checks }: Result, id: string): Text {
  const check = checks.find((each) => each.id === id);
  if (!check || check.outcome === 'skipped') return text('skipped', 'omitida');
  const { en, es } = figure(check.earned);
  return text(`${en}/${check.weight}`, `${es}/${check.weight}`);
}

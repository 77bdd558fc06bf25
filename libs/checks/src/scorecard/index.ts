import {
  type Assessment,
  type Check,
  type CheckInput,
  parameter,
  passed,
  SCORECARD,
  skipped,
  text,
  unanswered,
} from '#verification/core';
import { judgedRepository } from '../judged-repository.js';

const SCALE = 10;
const WEAKEST_SHOWN = 3;

export const scorecard: Check = {
  id: 'scorecard',
  version: 1,
  title: text('OpenSSF Scorecard'),
  source: text('OpenSSF Scorecard'),
  describe(parameters) {
    const full = parameter(parameters, 'fullMarksFrom');
    return text(
      `${full} of ${SCALE} or more earns the whole weight. Below that it earns part of the weight, in proportion to the score out of ${SCALE}. A repository that Scorecard never scanned, or could not score, is skipped.`,
      `Con ${full} de ${SCALE} o más obtiene todo el peso. Por debajo obtiene una parte, en proporción a la nota sobre ${SCALE}. Se omite si Scorecard nunca analizó el repositorio o no pudo puntuarlo.`,
    );
  },
  assess: (input) => [assess(input)],
};

function assess({ listing, evidence, parameters }: CheckInput): Assessment {
  const { repository, skip } = judgedRepository(listing, evidence);
  if (!repository) return skip;
  const { subject } = repository;
  const answer = evidence.get(SCORECARD, repository.key);
  if (answer?.status !== 'found') return unanswered(subject, answer);
  const { score, date, commit, checks } = answer.data;
  if (score < 0)
    return skipped(subject, 'no-data', text('Scorecard could not score it', 'Scorecard no pudo puntuarlo'));

  const shown = Number.isInteger(score) ? score.toFixed(1) : String(score);
  const summary = text(`Scorecard gives ${shown} of ${SCALE}`, `Scorecard le da ${shown} de ${SCALE}`);
  const day = date.slice(0, 10);
  const notes = [
    commit
      ? text(`Scanned on ${day}, at commit ${commit}`, `Analizado el ${day}, en el commit ${commit}`)
      : text(`Scanned on ${day}`, `Analizado el ${day}`),
  ];
  const full = parameter(parameters, 'fullMarksFrom');
  if (score >= full) return { ...passed(subject, summary), notes };

  const weakest = checks
    .filter((check) => check.score >= 0 && check.score < full)
    .sort((a, b) => a.score - b.score)
    .slice(0, WEAKEST_SHOWN)
    .map((check) => check.name)
    .join(', ');
  const finding = {
    rule: 'low-score',
    passage: shown,
    location: text(repository.key),
    message: text(
      `${summary.en}; the whole weight takes ${full}`,
      `${summary.es}; para todo el peso hace falta un ${full}`,
    ),
    fix: weakest
      ? text(
          `Improve its lowest Scorecard checks: ${weakest}.`,
          `Mejora sus peores comprobaciones de Scorecard: ${weakest}.`,
        )
      : text('Follow the advice in the Scorecard report.', 'Sigue los consejos del informe de Scorecard.'),
  };
  return {
    subject,
    summary,
    notes,
    seenWhole: true,
    outcome: 'partial',
    share: score / SCALE,
    findings: [finding],
  };
}

import { DAY } from '#kernel';
import {
  ACTIVITY,
  type Assessment,
  type Check,
  type CheckInput,
  failed,
  parameter,
  passed,
  skipped,
  text,
  unanswered,
} from '#verification/core';
import { judgedRepository } from '../judged-repository.js';

export const maintenance: Check = {
  id: 'maintenance',
  version: 1,
  title: text('Recent activity', 'Actividad reciente'),
  source: text('GitHub, GitLab'),
  describe(parameters) {
    const days = parameter(parameters, 'maxAgeDays');
    return text(
      `Fails when neither the head of the default branch nor the newest release is from the last ${days} days, counted in whole days from the time of the run. A date more than a day in the future is not believed.`,
      `Falla si ni el último commit de la rama principal ni la versión más reciente son de los últimos ${days} días, contados en días completos desde la comprobación. No se da por buena una fecha que esté más de un día en el futuro.`,
    );
  },
  assess: (input) => [assess(input)],
};

function assess({ listing, evidence, ranAt, parameters }: CheckInput): Assessment {
  const { repository, skip } = judgedRepository(listing, evidence);
  if (!repository) return skip;
  const answer = evidence.get(ACTIVITY, repository.key);
  if (answer?.status !== 'found') return unanswered(repository.subject, answer);

  const now = Date.parse(ranAt);
  const dates = [answer.data.commit, answer.data.release].flatMap((event) =>
    event ? [Date.parse(event.date)] : [],
  );
  // The author sets a commit's date, and one far in the future would pass for ever.
  const believed = dates.filter((date) => date <= now + DAY);
  const newest = believed.length > 0 ? Math.max(...believed) : null;
  const day = newest === null ? null : new Date(newest).toISOString().slice(0, 10);
  const maxAgeDays = parameter(parameters, 'maxAgeDays');
  if (newest !== null && Math.floor((now - newest) / DAY) <= maxAgeDays) {
    return passed(
      repository.subject,
      text(`Last commit or release on ${day ?? ''}`, `Último commit o versión: ${day ?? ''}`),
    );
  }
  if (believed.length < dates.length) {
    return skipped(
      repository.subject,
      'no-data',
      text('The latest activity is dated in the future', 'La última actividad tiene fecha futura'),
    );
  }
  return failed(repository.subject, {
    rule: 'inactive',
    passage: day ?? '',
    location: text(repository.key),
    message:
      day === null
        ? text('The repository has no commit or release', 'El repositorio no tiene commits ni versiones')
        : text(
            `No commit or release in ${maxAgeDays} days; the last was on ${day}`,
            `Sin commits ni versiones en ${maxAgeDays} días; la última actividad fue el ${day}`,
          ),
    fix: text(
      'If the server is still maintained, commit to the default branch or publish a release.',
      'Si el servidor sigue mantenido, haz un commit en la rama principal o publica una versión.',
    ),
  });
}

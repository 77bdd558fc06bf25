import { type Language, type Text, text } from '#verification/core';
import { DEADLINE_HOURS } from './deadlines.js';
import type { Decision, Grounds, Ruling } from './events.js';

/** What the parties are told of a ruling. It says nothing of who opened the case, or what they wrote. */
export interface Statement {
  rulingId: string;
  decision: Decision;
  at: string;
  facts: string;
  reason: string;
  rule: string;
  measure: string;
  appeal: string;
}

export const STATEMENT_HEADINGS = {
  measure: text('Measure', 'Medida'),
  reason: text('Reason', 'Motivo'),
  facts: text('Facts', 'Hechos'),
  rule: text('Rule', 'Norma'),
  appeal: text('How to appeal', 'Cómo apelar'),
};

const STATUS: Record<Grounds['status'], Text> = {
  verified: text('Verified', 'Verificado'),
  'not-verified': text('not Verified', 'no verificado'),
  inconclusive: text('inconclusive', 'no concluyente'),
};

const MEASURES: Record<Exclude<Decision, 'correct'>, Text> = {
  dismiss: text(
    'The case is dismissed. The listing stays as it is.',
    'El caso se desestima. La ficha no cambia.',
  ),
  recheck: text(
    'The checks will run again, and their result will stand.',
    'Las comprobaciones se repetirán y valdrá su resultado.',
  ),
  suspend: text(
    'The listing is suspended. It cannot show the Verified mark until we reinstate it.',
    'La ficha queda suspendida. No podrá mostrar el sello Verificado hasta que la restablezcamos.',
  ),
  reinstate: text(
    'The listing is reinstated. Its mark follows the checks again.',
    'La ficha queda restablecida. Su sello vuelve a depender de las comprobaciones.',
  ),
  remove: text('The listing is removed from the directory.', 'La ficha se retira del directorio.'),
};

const MAY_APPEAL = text(
  `You can appeal once, from your private link. We decide an appeal within ${DEADLINE_HOURS} hours.`,
  `Puedes apelar una vez desde tu enlace privado. Resolvemos la apelación en ${DEADLINE_HOURS} horas.`,
);

const FINAL = text(
  'This ruling is final. If there are new facts, you can open a new case.',
  'Esta resolución es definitiva. Si hay hechos nuevos, puedes abrir otro caso.',
);

export function statementOf(
  ruling: Ruling & { at: string },
  reader: { language: Language; mayAppeal: boolean },
): Statement {
  const { rulingId, decision, at, reason } = ruling;
  const { language } = reader;
  return {
    rulingId,
    decision,
    at,
    facts: factsOf(ruling)[language],
    reason,
    rule: ruleOf(ruling.grounds)[language],
    measure: (decision === 'correct' ? correctionOf(ruling) : MEASURES[decision])[language],
    appeal: (reader.mayAppeal ? MAY_APPEAL : FINAL)[language],
  };
}

/** A time for people to read, the same in every language and place. */
export function utc(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

function factsOf({ server, grounds }: Ruling): Text {
  if (!grounds) {
    return text(
      `A member of staff reviewed ${server}, which had not been checked yet.`,
      `Una persona del equipo revisó ${server}, que aún no se había comprobado.`,
    );
  }
  const { ranAt, status, score } = grounds;
  const points = score === null ? text('') : text(`, with a score of ${score}`, `, con ${score} puntos`);
  return text(
    `A member of staff reviewed ${server} and its result of ${utc(ranAt)}: ${STATUS[status].en}${points.en}.`,
    `Una persona del equipo revisó ${server} y su resultado del ${utc(ranAt)}: ${STATUS[status].es}${points.es}.`,
  );
}

function ruleOf(grounds: Grounds | null): Text {
  if (!grounds) return text('The editorial policy.', 'La política editorial.');
  const checks = grounds.checks.map(({ id, version }) => `${id} v${version}`).join(', ');
  const named = checks === '' ? '' : ` (${checks})`;
  return text(
    `The editorial policy, and version ${grounds.policyVersion} of the checks${named}.`,
    `La política editorial y la versión ${grounds.policyVersion} de las comprobaciones${named}.`,
  );
}

function correctionOf({ findingIds: { length }, expiresAt }: Ruling): Text {
  const what =
    length === 1
      ? text('One finding is waived while it stays unchanged', 'Se anula un hallazgo mientras no cambie')
      : text(
          `${length} findings are waived while they stay unchanged`,
          `Se anulan ${length} hallazgos mientras no cambien`,
        );
  const until =
    expiresAt === null ? text('') : text(`, until ${utc(expiresAt)}`, `, hasta el ${utc(expiresAt)}`);
  return text(
    `${what.en}${until.en}. The score is worked out again, and the original result stays on record.`,
    `${what.es}${until.es}. La puntuación se recalcula y el resultado original se conserva.`,
  );
}

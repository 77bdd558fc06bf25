import { Injectable } from '@nestjs/common';
import { type Failure, Network } from '#net';
import { type Answer, clip, type Text, text } from '#verification/core';
import { isInAccount, PROOF_FILE, type ProofPlace } from './proof-places.js';

/** Reads a small file in a public repository. `repository` is its path today, after any rename or transfer. */
export abstract class GithubFiles {
  abstract read(repository: string, file: string): Promise<Answer<{ repository: string; content: string }>>;
}

export interface ProofResult {
  proved: boolean;
  lookedFor: Text;
  found: Text;
}

/** The lines that a place holds, or why it holds none. */
type Sighting = string[] | Text;

const MAX_FILE_BYTES = 64 * 1024;
const LINES_QUOTED = 5;

/** Looks for a claim's token, and says what it saw instead. */
@Injectable()
export class ProofFinder {
  constructor(
    private readonly network: Network,
    private readonly files: GithubFiles,
  ) {}

  async find(place: ProofPlace, line: string): Promise<ProofResult> {
    const lookedFor = describePlace(place, line);
    const sighting = await this[place.method](place);
    if (!Array.isArray(sighting)) return { proved: false, lookedFor, found: sighting };
    const lines = sighting.map((each) => each.trim()).filter((each) => each !== '');
    if (lines.includes(line)) return { proved: true, lookedFor, found: text(line) };
    return { proved: false, lookedFor, found: quote(lines) };
  }

  private async dns({ where }: ProofPlace): Promise<Sighting> {
    const result = await this.network.guarded.txt(where);
    if (!result.ok) return explain(result);
    if (result.records.length > 0) return result.records;
    return text(
      'That name has no TXT record. A new record can take some minutes to appear',
      'Ese nombre no tiene registros TXT. Un registro nuevo puede tardar unos minutos en aparecer',
    );
  }

  /** An open redirect on the domain would let anyone prove it, so none is followed. */
  private async file({ where }: ProofPlace): Promise<Sighting> {
    const result = await this.network.guarded.request({
      url: where,
      followRedirects: false,
      maxBytes: MAX_FILE_BYTES,
    });
    if (!result.ok) return explain(result);
    const { status, body } = result;
    if (status === 200) return body.toString().split('\n');
    if (status < 300 || status >= 400) return text(`HTTP status ${status}`, `El estado HTTP ${status}`);
    return text(
      `A redirect (HTTP ${status}), which we do not follow. Serve the file at that very address`,
      `Una redirección (HTTP ${status}), que no seguimos. Sirve el archivo en esa misma dirección`,
    );
  }

  private async github({ where, subject }: ProofPlace): Promise<Sighting> {
    const answer = await this.files.read(where, PROOF_FILE);
    if (answer.status !== 'found') return answer.reason;
    const { repository, content } = answer.data;
    if (isInAccount(repository, subject)) return content.split('\n');
    return text(
      `That repository has moved to ${repository}, outside the account ${subject}`,
      `Ese repositorio se ha trasladado a ${repository}, fuera de la cuenta ${subject}`,
    );
  }
}

function describePlace({ method, where }: ProofPlace, line: string): Text {
  switch (method) {
    case 'dns':
      return text(
        `A TXT record at ${where} that reads ${line}`,
        `Un registro TXT en ${where} con el texto ${line}`,
      );
    case 'file':
      return text(`The line ${line} in ${where}`, `La línea ${line} en ${where}`);
    case 'github':
      return text(
        `The line ${line} in ${PROOF_FILE}, on the default branch of the public repository ${where}`,
        `La línea ${line} en ${PROOF_FILE}, en la rama principal del repositorio público ${where}`,
      );
  }
}

function quote(lines: string[]): Text {
  if (lines.length === 0) return text('Nothing: it is empty', 'Nada: está vacío');
  const quoted = lines.slice(0, LINES_QUOTED).map((line) => `“${clip(line, 120)}”`);
  const list = quoted.join(', ') + (lines.length > LINES_QUOTED ? '…' : '');
  return text(`Other text: ${list}`, `Otro texto: ${list}`);
}

function explain(failure: Failure): Text {
  switch (failure.kind) {
    case 'offline':
      return text(
        'We could not look: this directory is offline',
        'No pudimos mirar: este directorio está sin conexión',
      );
    case 'refused':
      return text(
        'It is not a public address, so we did not ask',
        'No es una dirección pública, así que no la consultamos',
      );
    case 'timeout':
      return text('No answer came in time', 'No hubo respuesta a tiempo');
    case 'connect':
      return text(`We could not connect (${failure.code})`, `No pudimos conectar (${failure.code})`);
    case 'too-large':
      return text('A file of more than 64 KiB', 'Un archivo de más de 64 KiB');
    default:
      return text('A reply that we could not read', 'Una respuesta que no pudimos leer');
  }
}

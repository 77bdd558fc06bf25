import { hexDigest } from '../digest.js';
import type { Reply, Request } from '../http/messages.js';
import { Service } from '../http/service.js';

const CHECKS = ['Branch-Protection', 'Code-Review', 'Maintained', 'Pinned-Dependencies', 'Security-Policy'];

interface Scan {
  score: number;
  date: string;
  commit: string;
}

/** OpenSSF Scorecard's results. Projects are spelled `github.com/owner/name`, and case matters. */
export class Scorecard extends Service {
  private readonly scans = new Map<string, Scan>();

  /** Records a scan; -1 is inconclusive. The same score again leaves the scan as it was. */
  put(project: string, score: number, details: Partial<Omit<Scan, 'score'>> = {}): void {
    const earlier = this.scans.get(project);
    const scan =
      earlier?.score === score
        ? earlier
        : { score, date: this.now().slice(0, 10), commit: hexDigest('sha1', `${project} ${score}`) };
    this.scans.set(project, { ...scan, ...details });
  }

  remove(project: string): void {
    this.scans.delete(project);
  }

  protected answer({ segments: [collection, ...rest] }: Request): Reply {
    const name = rest.join('/');
    const scan = collection === 'projects' ? this.scans.get(name) : undefined;
    if (!scan) return { status: 404 };
    const { score, date, commit } = scan;
    const checks = CHECKS.map((check) => ({
      name: check,
      score: Math.round(score),
      reason: 'simulated result',
      details: null,
    }));
    return { body: { date, repo: { name, commit }, scorecard: { version: 'v5.0.0' }, score, checks } };
  }
}

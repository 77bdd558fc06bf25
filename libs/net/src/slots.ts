/** Lets a fixed number of callers in at once, in order of arrival. */
export class Slots {
  private readonly waiting = new Set<() => void>();
  private readonly hurrying = new Set<() => void>();
  private taken = 0;

  constructor(private readonly size: number) {}

  get idle(): boolean {
    return this.taken === 0;
  }

  async take(): Promise<void> {
    if (this.taken < this.size) this.taken += 1;
    else await new Promise<void>((admit) => this.waiting.add(admit));
  }

  /** Goes ahead of those who can wait. False if no slot came in time. */
  async takeWithin(milliseconds: number): Promise<boolean> {
    if (this.taken < this.size) {
      this.taken += 1;
      return true;
    }
    return new Promise((resolve) => {
      const admit = (): void => {
        clearTimeout(timer);
        resolve(true);
      };
      const timer = setTimeout(() => {
        this.hurrying.delete(admit);
        resolve(false);
      }, milliseconds);
      this.hurrying.add(admit);
    });
  }

  release(): void {
    const queue = this.hurrying.size > 0 ? this.hurrying : this.waiting;
    const [next] = queue;
    if (next) {
      queue.delete(next);
      next();
    } else {
      this.taken -= 1;
    }
  }
}

// One lease that all the readers of a process may use at once, so that a page's requests do not wait for each other.

/** Takes the lease, calls `use` with what it holds, and lets go when that settles. */
type Take<Held> = (use: (held: Held) => Promise<void>) => Promise<void>;

export class SharedLease<Held> {
  private readonly held: Promise<Held>;
  private released?: Promise<void>;
  private release = (): void => {};
  private readers = 0;
  private closesAt = Infinity;

  /** Readers may join for `openMs` after it is taken, so that a steady flow of them cannot keep it for ever. */
  constructor(take: Take<Held>, openMs: number) {
    this.held = new Promise((resolve, reject) => {
      this.released = take((held) => {
        this.closesAt = performance.now() + openMs;
        resolve(held);
        return new Promise((release) => {
          this.release = release;
        });
      });
      this.released.catch(reject);
    });
  }

  get isOpen(): boolean {
    return this.readers > 0 && performance.now() < this.closesAt;
  }

  /** The last reader to leave waits until the lease is given back. */
  async join<T>(read: (held: Held) => Promise<T>): Promise<T> {
    this.readers++;
    try {
      return await read(await this.held);
    } finally {
      if (--this.readers === 0) {
        this.release();
        await this.released;
      }
    }
  }
}

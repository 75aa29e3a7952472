// Lets one batch be read while the one before it is written.

/** Runs `write` once every earlier job has done its own. */
export type InTurn = (write: () => Promise<void>) => Promise<void>;

export class Pipeline {
  private isReading = false;
  private isWriting = false;
  private written: Promise<void> = Promise.resolve();
  private readonly jobs: Promise<void>[] = [];

  /** Whether two jobs are at work, and neither is waiting for its turn. */
  get isOverlapping(): boolean {
    return this.isReading && this.isWriting;
  }

  /**
   * Starts a job, and settles when its turn begins, so that no more than two are ever under way.
   * It throws if this job, or the one before, has failed by then.
   */
  add(job: (inTurn: InTurn) => Promise<void>): Promise<void> {
    return new Promise((begun, failed) => {
      const ended = job((write) => {
        this.isReading = false;
        this.written = this.written.then(async () => {
          // The caller now goes on to make the next job.
          [this.isReading, this.isWriting] = [true, true];
          begun();
          await write().finally(() => {
            this.isWriting = false;
          });
        });
        return this.written;
      });
      this.jobs.push(ended);
      ended.catch(failed);
    });
  }

  /** Waits for every job, and then throws the first failure. */
  async end(): Promise<void> {
    this.isReading = false;
    await Promise.allSettled(this.jobs);
    await Promise.all(this.jobs);
  }
}

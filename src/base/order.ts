/** Making one takes longer than most commands can spare, so it waits until it is needed. */
let collator: Intl.Collator | undefined;

/** Orders texts with their numbers by value, so that run-9 comes before run-10. */
export function compareNaturally(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

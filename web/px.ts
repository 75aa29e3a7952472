/** A style in which every value is in pixels. */
export const px = (style: Record<string, number>): Record<string, string> =>
  Object.fromEntries(Object.entries(style).map(([name, value]) => [name, `${value}px`]));

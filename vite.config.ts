// Two builds: the Node side by default, and the viewer with --mode web.
import { defineConfig } from 'vite';

/** Every command loads these, and one bundled file starts far sooner than their hundreds of modules. */
const BUNDLED = [
  '@duckdb/node-api',
  'commander',
  'env-paths',
  'fast-string-truncated-width',
  'json5',
  'zod',
  'diff',
  'preact',
  'preact-render-to-string',
];

const license = { fileName: 'THIRD-PARTY-LICENSES.md' };

export default defineConfig(({ mode }) =>
  mode === 'web'
    ? {
        root: 'web',
        logLevel: 'warn',
        build: {
          outDir: '../dist/web',
          emptyOutDir: true,
          cssTarget: 'chrome123',
          license,
          chunkSizeWarningLimit: 1000,
        },
      }
    : {
        logLevel: 'warn',
        ssr: { noExternal: BUNDLED, external: ['@duckdb/node-bindings'] },
        build: {
          ssr: true,
          target: 'node20',
          license,
          rolldownOptions: {
            input: { cli: 'src/cli/main.ts', index: 'src/index.ts', 'console-process': 'src/sql/console-process.ts' },
            // src/package.ts expects every chunk directly under dist/.
            output: { chunkFileNames: '[name]-[hash].js' },
          },
        },
      },
);

// Runs the command line, and turns whatever ends it into an exit code.
import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { codeOf, messageOf, RunlensError } from '../base/error.js';
import { tell } from './output.js';
import { buildProgram } from './program.js';

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') tell(`runlens: cannot write the output: ${error.message}`);
  process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : 1);
});
process.stderr.on('error', () => {});

// Exit handlers remove temporary files. The signal then ends the process, since a plain exit would wait for DuckDB.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => {
    process.emit('exit', 128 + constants.signals[signal]);
    process.kill(process.pid, signal);
  });
}

try {
  await buildProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else {
    tell(process.env.RUNLENS_DEBUG && error instanceof Error ? String(error.stack) : `runlens: ${messageOf(error)}`);
    process.exitCode = error instanceof RunlensError && error.fault === 'usage' ? 2 : 1;
  }
}

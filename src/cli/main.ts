#!/usr/bin/env node
import { hasCode, messageOf } from '../platform/errors.js';
import { keepTicksQuick } from '../platform/quick-ticks.js';
import { runCommand } from './program.js';
import { EXIT } from './shared.js';

keepTicksQuick();
// Output that cannot be written is no reason to stop the work halfway.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
process.stdout.once('error', (error) => {
  // The reader has what it wanted, as `head` does.
  if (hasCode(error, 'EPIPE')) return;
  console.error(`The output cannot be written (${messageOf(error)}). Make room for it, or send it elsewhere.`);
  process.exitCode ||= EXIT.failed;
});
const status = await runCommand(process.argv.slice(2), { process, console });
if (status !== EXIT.ok) process.exitCode = status;

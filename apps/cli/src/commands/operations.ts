import type { Command } from 'commander';
import { examples } from './examples.js';

export function addOperationsCommands(program: Command): void {
  program
    .command('doctor')
    .summary('check the settings, store and sources, and say what to fix')
    .description(
      'Checks the settings, data folder, store, queue, sources and mail, and says what to fix. Exits 0 if nothing is wrong, 1 if work is parked, 2 for a bad setting, 3 if something cannot be reached.',
    )
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('doctor', 'doctor --json'))
    .action(async (options: { json?: boolean }) => {
      process.exitCode = await (await import('../actions/doctor/index.js')).doctor(options);
    });

  program
    .command('requeue')
    .summary('replay parked work')
    .description('Puts the work that was parked, after failing repeatedly, back in the queue.')
    .option('--json', 'print how much was put back, as JSON')
    .addHelpText('after', examples('requeue', 'requeue && sello sweep'))
    .action(async (options: { json?: boolean }) => {
      await (await import('../actions/requeue.js')).requeue(options);
    });
}

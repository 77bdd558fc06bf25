import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ServeOptions } from '../actions/serve.js';
import { examples } from './examples.js';

export function addServingCommands(program: Command): void {
  program
    .command('serve')
    .description('serve the site and API, and keep every verdict fresh')
    .option('--port <number>', 'the port to listen on; 0 takes any free one (default: 3000)', parsePort)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(
      new Option('--role <role>', 'web serves pages; worker does the runs')
        .choices(['all', 'web', 'worker'])
        .default('all'),
    )
    .option('--sync', 'also mirror the MCP Registry, hourly')
    .addHelpText('after', examples('serve', 'serve --sync --host 0.0.0.0 --port 8080'))
    .action(async (options: ServeOptions) => {
      await (await import('../actions/serve.js')).serve(options);
    });

  program
    .command('rebuild')
    .summary('build the read models again from the log')
    .description(
      'Builds the read models again from the log. A running server goes on answering from the old ones meanwhile.',
    )
    .addHelpText('after', examples('rebuild'))
    .action(async () => {
      await (await import('../actions/rebuild.js')).rebuild();
    });
}

function parsePort(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65535)
    throw new InvalidArgumentError('Use a number from 0 to 65535.');
  return Number(value);
}

import type { Command } from 'commander';
import { examples } from './examples.js';

export function addPolicyCommands(program: Command): void {
  const actions = (): Promise<typeof import('../actions/policy.js')> => import('../actions/policy.js');
  const file = 'a policy file (- for standard input), or "strict" for the stricter one that is shipped';
  const policy = program
    .command('policy')
    .description('show, try or adopt the policy that decides the mark')
    .addHelpText('after', examples('policy show > mine.json', 'policy try strict', 'policy adopt mine.json'));
  policy
    .command('show')
    .description('print the policy in force, as a policy file')
    .addHelpText('after', examples('policy show > mine.json'))
    .action(async () => (await actions()).showPolicy());
  policy
    .command('try')
    .description('list who would gain or lose the mark, and why, from stored evidence')
    .argument('<file>', file)
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('policy try strict', 'policy try mine.json --json'))
    .action(async (path: string, options: { json?: boolean }) => {
      process.exitCode = await (await actions()).tryPolicy(path, options);
    });
  policy
    .command('adopt')
    .description('judge later runs by this policy; earlier runs keep theirs')
    .argument('<file>', file)
    .addHelpText('after', examples('policy adopt mine.json'))
    .action(async (path: string) => (await actions()).adoptPolicy(path));
}

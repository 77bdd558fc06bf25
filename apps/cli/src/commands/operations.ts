import type { Command } from 'commander';

export function addOperationsCommands(program: Command): Command {
  return program;
}

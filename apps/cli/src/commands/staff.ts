import type { Command } from 'commander';

export function addStaffCommands(program: Command): Command {
  return program;
}

import type { Command } from 'commander';

export function addIntakeCommands(program: Command): Command {
  return program;
}

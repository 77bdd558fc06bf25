/** The last part of a command's help. */
export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  sello ${command}`).join('\n')}`;
}

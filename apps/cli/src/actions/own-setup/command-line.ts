/** A command with the shells and wrappers around it taken off. */
export interface CommandLine {
  /** In lower case, without folder or extension. */
  program: string;
  args: string[];
  /** The names of the variables that the wrappers set. */
  variables: string[];
}

/** For each wrapper, the option after which the real command starts. Without one it follows at once. */
const WRAPPERS = new Map<string, RegExp | null>([
  ['cmd', /^\/[ck]$/i],
  ...['sh', 'bash', 'zsh', 'fish'].map((shell): [string, RegExp] => [shell, /^-[a-z]*c$/]),
  ...['powershell', 'pwsh'].map((shell): [string, RegExp] => [shell, /^-c(ommand)?$/i]),
  ...['env', 'exec', 'wsl'].map((wrapper): [string, null] => [wrapper, null]),
]);
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const OPERATOR = /[;|&\n`]|\$\(/;
const MAX_WRAPPERS = 20;

/** Null for a script of several commands. Nothing is run or expanded. */
export function unwrap(command: string, args: readonly string[]): CommandLine | null {
  // Some clients take a whole line as the command, while a path may hold spaces.
  const isLine = /^([\w.-]+\s|["'])/.test(command) || (args.length === 0 && /\s[-@]/.test(command));
  const start = isLine ? wordsOf(command) : [command];
  let words = start && [...start, ...args];
  const variables: string[] = [];
  for (let depth = 0; words && depth < MAX_WRAPPERS; depth++) {
    const [first = '', ...rest] = words;
    const variable = /^(\w+)=/.exec(first)?.[1];
    const program = programOf(first);
    const option = WRAPPERS.get(program);
    if (variable !== undefined) variables.push(variable);
    else if (option === undefined) return { program, args: rest, variables };
    words = variable === undefined && option ? scriptAfter(option, rest) : rest;
  }
  return null;
}

function scriptAfter(option: RegExp, args: readonly string[]): string[] | null {
  const index = args.findIndex((arg) => option.test(arg));
  if (index < 0) return null;
  const script = args.slice(index + 1);
  if (script.length === 1) return wordsOf(script.join());
  return script.some((word) => /^[;|&]+$/.test(word)) ? null : script;
}

function wordsOf(line: string): string[] | null {
  if (OPERATOR.test(line.replace(QUOTED, ''))) return null;
  return (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'));
}

function programOf(path: string): string {
  return (path.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|cmd|bat|ps1)$/, '');
}

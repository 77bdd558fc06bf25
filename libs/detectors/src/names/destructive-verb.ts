export interface DestructiveRules {
  destroying: string[];
  executing: string[];
  /** Words that show that what stands before the verb is no namespace, as in `get_delete_status`. */
  notNamespaces: string[];
  /** Two words in which the verb is not one, such as `drop down`. */
  harmlessPairs: string[];
}

export interface DestructiveVerb {
  verb: string;
  effect: 'destroying' | 'executing';
}

const NAMESPACE_SEPARATOR = /[.:/]|__/;
const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu;

/** The verb of a name such as `deleteUser` or `db.drop_table`: a whole word, after any namespace prefix. */
export function destructiveVerbOf(name: string, rules: DestructiveRules): DestructiveVerb | undefined {
  const plain = name.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  const verbs = plain.split(NAMESPACE_SEPARATOR).flatMap((part) => verbIn(part, rules) ?? []);
  return verbs.find(({ effect }) => effect === 'destroying') ?? verbs[0];
}

function verbIn(part: string, rules: DestructiveRules): DestructiveVerb | undefined {
  const words = (part.match(WORD) ?? []).map((word) => word.toLowerCase());
  for (const [index, verb] of words.entries()) {
    if (rules.notNamespaces.includes(verb)) return undefined;
    const pairs = [`${words[index - 1] ?? ''} ${verb}`, `${verb} ${words[index + 1] ?? ''}`];
    if (pairs.some((pair) => rules.harmlessPairs.includes(pair))) continue;
    if (rules.destroying.includes(verb)) return { verb, effect: 'destroying' };
    if (rules.executing.includes(verb)) return { verb, effect: 'executing' };
  }
  return undefined;
}

/** The words that CEL keeps for itself, and the names of its types. */
const reserved = [
  "as break const continue else false for function if import in let loop namespace null package return true var void while",
  "bool bytes double int list map null_type string type uint",
].flatMap((words) => words.split(" "));

/** Returns how a gate reads an input or a field: by its name if CEL can spell that, and else as `value("order-total")`. */
export function inCEL(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !reserved.includes(name) ? name : `value("${name}")`;
}

/** CEL's strings and members, which are passed over, and the names that it reads, which are captured. */
const token =
  /\bvalue\(\s*["'](?<quoted>[^"'\\]+)["']\s*\)|\b[rR](?:"[^"]*"|'[^']*')|[bB]?(?<quote>"""|'''|"|')(?:\\.|[^\\])*?\k<quote>|\.\s*\w+|\d\w*|(?<bare>[\p{L}_][\p{L}\p{N}_]*)(?![\p{L}\p{N}_]|\s*\()/gsu;

/** Renames an input or a field in a gate's expression. Strings, members and functions of that name are left alone. */
export function renameInCEL(expression: string, from: string, to: string): string {
  const isOperator = (word: string) => ["in", "true", "false", "null"].includes(word);
  return expression.replace(token, (whole, quoted, _quote, bare) => {
    const isBareName = bare === from && !isOperator(bare);
    return quoted === from || isBareName ? inCEL(to) : whole;
  });
}

// Runs server scenarios of MCP's conformance suite in one process, as most of a scenario's cost
// is the loading of the suite's libraries. The suite has only a command line, so its module is
// evaluated once for each. The arguments are its path, and a JSON list of lists of arguments.

import { pathToFileURL } from "node:url";

const [node, , suite, commands] = process.argv;
const exit = process.exit.bind(process);

for (const [i, args] of JSON.parse(commands).entries()) {
  process.argv = [node, suite, ...args];
  await new Promise((resolve, reject) => {
    process.exit = resolve;
    import(`${pathToFileURL(suite)}?${i}`).catch(reject);
  });
}
exit(0);

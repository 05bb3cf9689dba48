export { gatherFacts, type KnownCommand, type RepositoryFacts } from "./facts.ts";
export { languageOf } from "./languages.ts";
export { holdsCredential, startsWithTool } from "./recipes.ts";
export { openRepository, type Repository } from "./repository.ts";

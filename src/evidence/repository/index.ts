export { type Facts as RepositoryFacts, gatherFacts, type KnownCommand } from "./facts.ts";
export { foldersOf, languageOf, languagesOf } from "./layout.ts";
export { holdsCredential, startsWithTool } from "./recipes.ts";
export { openRepository, type Repository } from "./repository.ts";

/** The folder, in the user's state, with one file for each conversation that is bound to a session. */
export const BINDINGS = "bindings";

/** Kept this plain so that a shell can test for the file without starting Node. */
export function bindingName(host: string, conversation: string): string {
  return `${host}-${conversation}.json`;
}

// The program behind opencode 2's side of the plugin file.
export {};

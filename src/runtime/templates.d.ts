/** Written by scripts/build.js: templates/ precompiled to function bodies, and the body of each file in agents/. */
export declare const templates: Record<string, string>;
export declare const roles: Record<string, string>;

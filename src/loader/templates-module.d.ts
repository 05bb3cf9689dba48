/** Written by scripts/build.js: templates/ precompiled, each behind a function, and the body of each file in agents/. */
export declare const templates: Record<string, () => TemplateSpecification>;
export declare const roles: Record<string, string>;

export * from "./citations.ts";
export * from "./concepts.ts";
export * from "./exercises.ts";
export * from "./pages.ts";
export * from "./schemas.ts";
export * from "./units.ts";

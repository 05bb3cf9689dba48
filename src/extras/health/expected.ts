import { join } from "node:path";
import { firstThere, namesIn, textOf } from "./files.ts";

export type Kind = "any" | "node" | "python" | "containers" | "ci" | "ml";

export interface Item {
  id: string;
  kind: Kind;
  name: string;
  /** What answers for it; null if it is missing. */
  found: string | null;
  purpose: string;
}

/** The first path is the usual one, and the others do as well. */
type Expected = [id: string, paths: string[], purpose: string, name?: string];

const COMPOSE = ["docker-compose.yml", "docker-compose.yaml", "compose.yml", "compose.yaml"];
const OTHER_CI = [".gitlab-ci.yml", ".circleci/config.yml", "Jenkinsfile", "azure-pipelines.yml"];
const PYTHON_MANIFESTS = ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile", "environment.yml"];
const ML_LIBRARY = /^[^#\n]*\b(?:torch|pytorch|tensorflow|keras|jax|scikit-learn|transformers|xgboost|lightgbm)\b/im;

const EXPECTED: Record<Kind, Expected[]> = {
  any: [
    [
      "agents",
      ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"],
      "how agents should work here",
      "AGENTS.md or CLAUDE.md",
    ],
    ["readme", ["README.md", "README.rst", "README.txt", "README"], "what the project is"],
    ["gitignore", [".gitignore"], "what git leaves out"],
    ["changelog", ["CHANGELOG.md", "CHANGELOG.rst", "CHANGELOG", "CHANGES.md"], "what changed in each release"],
  ],
  node: [
    ["package", ["package.json"], "dependencies and scripts"],
    ["env", [".env.example", ".env.sample"], "the variables that it needs, without secrets"],
  ],
  python: [
    ["requirements", PYTHON_MANIFESTS, "dependencies", "pyproject.toml or requirements.txt"],
    ["python-version", [".python-version"], "which Python it runs on"],
  ],
  containers: [
    ["dockerfile", ["Dockerfile", "Containerfile"], "how the image is built"],
    ["compose", COMPOSE, "how the services start together"],
  ],
  ci: [["workflows", [".github/workflows/", ...OTHER_CI], "checks that run on each push"]],
  ml: [
    ["data", ["data/README.md"], "where the data comes from"],
    ["model-card", ["MODEL_CARD.md"], "the model's uses and limits"],
  ],
};

/** Looks at the root and a few named folders only, so that the size of a project costs nothing. */
export function expectedFiles(root: string): Item[] {
  return kindsOf(root).flatMap((kind) =>
    EXPECTED[kind].map(([id, paths, purpose, name = paths[0] ?? id]) => {
      return { id, kind, name, found: firstThere(root, paths), purpose };
    }),
  );
}

function kindsOf(root: string): Kind[] {
  const code = [...namesIn(root), ...namesIn(join(root, "src"))];
  const has = (...paths: string[]): boolean => firstThere(root, paths) !== null;
  const signs: Record<Kind, boolean> = {
    any: true,
    node: has("package.json", "tsconfig.json") || code.some((name) => /\.(?:[cm]?js|[jt]sx|ts)$/.test(name)),
    python: has(...PYTHON_MANIFESTS) || code.some((name) => name.endsWith(".py")),
    containers: has("Dockerfile", "Containerfile", ".dockerignore", ...COMPOSE),
    ci: has(".github/", ...OTHER_CI),
    ml: has("MODEL_CARD.md", "dvc.yaml", "MLproject") || PYTHON_MANIFESTS.some((name) => namesMlLibrary(root, name)),
  };
  return (Object.keys(signs) as Kind[]).filter((kind) => signs[kind]);
}

function namesMlLibrary(root: string, manifest: string): boolean {
  return ML_LIBRARY.test(textOf(join(root, manifest)));
}

export { isSecretName, mayBeSecretName } from "../secrets/names.ts";

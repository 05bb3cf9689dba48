export { run } from "../../hosts/run-program.ts";

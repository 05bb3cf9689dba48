import { negativeResults, negativeResultsText } from "../extras/negative-results.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export function negativeResultsCommand(options: SessionOptions): void {
  const results = negativeResults(placeOf(options));
  print(options, results, negativeResultsText(results));
}

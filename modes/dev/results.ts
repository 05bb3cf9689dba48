import { Plan, Scope } from "cs-scientist/evidence";
import { councilRequest, list, nonEmptyList, optionalText, text, z } from "cs-scientist/mode";

const Design = z.object({
  components: nonEmptyList(z.object({ name: text(), interface: text() })),
  data_flow: text(),
  decisions: list(z.object({ choice: text(), reason: text(), discarded: list(text()), trade_off: text() })),
});

export const Designed = z.object({ design: Design, council: councilRequest() });
export const Brief = z.object({ scope: Scope, design: Design, plan: Plan });
export const Written = z.object({ changed: list(text()) });
export const Coded = z.object({ status: z.enum(["done", "amend_test"]), reason: optionalText(), ...Written.shape });
export const Summary = z.object({ built: text(), how_to_run: text(), limitations: list(text()) });

export type Design = z.infer<typeof Design>;
export type Designed = z.infer<typeof Designed>;
export type Brief = z.infer<typeof Brief>;
export type Written = z.infer<typeof Written>;
export type Coded = z.infer<typeof Coded>;
export type Summary = z.infer<typeof Summary>;

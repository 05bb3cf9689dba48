// The build also writes the panels into the saved workflows, so this file imports nothing.

/** Each seat's criteria. Between them, a panel's seats answer all that its single critic would. */
export type Seats = Record<string, string[]>;

const BUILDABLE =
  "A developer who can read the project could build it without asking the user anything. It needs decisions and interfaces, and no code.";
const NO_HIDDEN_CHOICE =
  "No hidden choice: whatever changes the required behaviour is stated. For a bug, it removes the cause and not only the reported example. A small change may have no decisions.";
export const FITS_THE_SCOPE =
  "The tasks meet every requirement within the constraints, follow the design, and add nothing unrelated. No requirement or task contradicts what the user has said since the request.";
const TESTS_CAN_FAIL = "The named tests would fail if the behaviour that their task adds were missing or wrong.";
const CLAIMS_HOLD =
  "Each claim that a test is to be removed, already passes, or that a task has no new behaviour, is justified. With no such claim, this is met.";

export const SCOPE_CRITERIA = [
  "The verifier is external and binary: real commands that fail when the work is wrong, or a person with written criteria. It is not the author's opinion.",
  "The done criterion and the requirements need no interpretation, and they cover the request as the user's later words, if any, amend it.",
  "The constraints are explicit, with the existing behaviour that must not change. Where the work implies none, none is needed.",
];
export const DESIGN_CRITERIA = [BUILDABLE, NO_HIDDEN_CHOICE];
export const PLAN_CRITERIA = [FITS_THE_SCOPE, TESTS_CAN_FAIL, CLAIMS_HOLD];

export const PANELS: Record<"design" | "plan", Seats> = {
  design: {
    product: [
      "Built as designed, it meets every requirement within the constraints, as the user's later words amend them. A failure names the requirement or constraint, and what its user would get instead. What the scope does not ask for is no failure.",
      NO_HIDDEN_CHOICE,
    ],
    architecture: [
      BUILDABLE,
      "The parts fit together: each gets the data that it needs, and any state that they share has an owner. A failure names a sequence of events within the scope that goes wrong. With one part and no state, this is met.",
    ],
    interface: [
      "Whoever uses what it adds or changes (a function, command, file format or screen) can tell what to give it, what comes back, and how the errors that the scope names are reported. If no interface changes, this is met.",
      "It breaks no existing use that the text shows, unless the scope asks for that. With none shown, this is met.",
    ],
    security: [
      "Input that the text shows to be untrusted cannot run code, reach data or files that are not its sender's, or exhaust the system; no secret is exposed and no permission check is lost. A failure names who could do what harm, and by which path. With no untrusted input, secret or permission in the change, this is met.",
    ],
    "long-term-cost": [
      "It adds no dependency, layer or setting that the requirements could plainly do without. A failure names it and the simpler way. If it adds none, this is met.",
      "Whatever would be costly to undo, such as a change to stored data or to a published format, is stated, with what becomes of the data that exists. With nothing of that kind, this is met.",
    ],
  },
  plan: {
    feasibility: [
      "The tasks can be done in their order: none needs a file, function or package that only a later task provides. Take it that what the plan says is in the project is there. With one task, this is met.",
      "What each test expects agrees with the requirements and the design. A failure names the test and what would happen instead. The plan shows no code beyond signatures.",
    ],
    completeness: [
      TESTS_CAN_FAIL,
      "Each requirement, with the errors and boundaries that it states, is checked by a named test, a verifier command or a person's written criterion. A failure names the stated behaviour that nothing checks. Cases that the scope does not state need no test.",
    ],
    scope: [FITS_THE_SCOPE, CLAIMS_HOLD],
  },
};

/** A learn session at which `step` is due. */
export const learnAt = (step) => ({ reach: (session) => session.runTo(step) });

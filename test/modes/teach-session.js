import { newProject, open } from "../support/project.js";
import { NOTES, SOURCES, student, TOPIC, teachAgent } from "../support/teach-agent.js";

/** A quick lesson on the notes. `asked` collects each question as the student saw it. */
export async function lesson({ files = SOURCES, tutor, ...request } = {}) {
  const session = await open({
    project: newProject(files),
    agent: teachAgent(tutor),
    mode: "teach",
    topic: TOPIC,
    sources: [NOTES],
    settings: { depth: "quick" },
    ...request,
  });
  const asked = [];
  return {
    ...session,
    asked,
    /** Goes on until `step` is due or the session ends. */
    async study(step, answer = student()) {
      for (;;) {
        await session.runTo(step);
        if (session.state().step === step || session.state().status !== "active") return;
        asked.push(await session.prompt());
        await session.answer(answer(asked.at(-1)));
      }
    },
    /** Answers, lets the tutor work, and returns the next question. */
    async say(text) {
      await session.answer(text);
      await session.runTo();
      return session.prompt();
    },
  };
}

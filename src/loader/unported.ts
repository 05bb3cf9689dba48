// The built-in modes that are not folders of modes/ yet.

export const unported = [
  {
    name: "learn",
    menu: 1,
    description: "turn a question into a study pack",
    asks: "Your question, or the path of a file that holds it:",
    opensViewer: true,
  },
  {
    name: "dev",
    menu: 2,
    description: "make a change to your code, with tests that prove it",
    asks: "What should be built or fixed?",
    reopens: true,
  },
  {
    name: "research",
    menu: 3,
    description: "answer a question of fact, with every quote checked",
    asks: "What do you want to find out?",
    takesSources: true,
  },
  {
    name: "teach",
    menu: 4,
    description: "be tutored from your own notes or book",
    asks: "What do you want to be able to do?",
    takesSources: true,
  },
];

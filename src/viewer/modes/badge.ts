export interface Badge {
  tone: "pass" | "fail" | "pending";
  text: string;
}

export const pass = (text: string): Badge => ({ tone: "pass", text });
export const fail = (text: string): Badge => ({ tone: "fail", text });
export const pending = (text: string): Badge => ({ tone: "pending", text });

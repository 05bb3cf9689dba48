// A session folder as a model leaves it under cs-scientist-plugin.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const OLD = "compresión-de-registros_research_20260301";
export const TOPIC = "¿Cuánto se comprimen los registros de un horno?";

export function pluginFolder({ id = OLD, state = {}, save = (text) => text, without = [] } = {}) {
  const entry = (phase, summary) => JSON.stringify({ ts: "2026-03-01T10:00:00Z", phase, summary, result: null });
  const files = {
    "session_state.json": JSON.stringify(
      {
        schema_version: "1.1",
        mode: "research",
        topic: TOPIC,
        phase: "PROPOSE",
        phase_status: "active",
        gates: { GATE_1: "pass", GATE_2: "PASS" },
        next_action: "Proponer una hipótesis.",
        last_updated: "2026-03-01T10:00:00Z",
        ...state,
      },
      null,
      2,
    ),
    "goals.md": `# Objetivos

## Objetivo principal
- ${TOPIC}

## Activos
- [ ] HIGH | Medir el año entero | phase: EXPERIMENT

## Completados
- [x] Reunir fuentes | closed_at: RETRIEVE | result: 15 fuentes

## Bloqueados
- [!] Probar en producción | blocked_by: sin acceso | unblocks_when: haya acceso
`,
    "activity_log.jsonl": `${entry("INIT", "Sesión creada.")}\n{"ts": "2026-03-01T1\nnull\n${entry("TRIANGULATE", "Pasó la puerta.")}\n`,
    "knowledge_base.md": `# Knowledge Base — ${TOPIC}

## Verified Facts
- [VERIFIED: tres blogs] El tamaño baja un 93% en otoño
- [DATO] Una señal ocupa 8 bytes — Fuente: Manual, 2020

## Refuted
- [REFUTED: medición] Ordenar no ayuda
`,
  };
  const kept = Object.entries(files).filter(([name]) => !without.includes(name));
  return Object.fromEntries(kept.map(([name, text]) => [`.cs-scientist/${id}/${name}`, save(text)]));
}

export function bytesIn(root, folder) {
  const dir = join(root, ".cs-scientist", folder);
  return Object.fromEntries(readdirSync(dir).map((name) => [name, readFileSync(join(dir, name))]));
}

import type { EvalSet, Turn } from "./eval-sets.ts";

interface Instance {
  question_id: string;
  question: string;
  haystack_session_ids: string[];
  /** Such as `2023/05/20 (Sat) 02:21`. */
  haystack_dates: string[];
  haystack_sessions: { role: string; content: string; has_answer?: boolean }[][];
}

/** Each question has a haystack of its own. Those that are to go unanswered, or that mark no turn, are left out. */
export async function readLongMemEval(path: string): Promise<EvalSet> {
  const set: EvalSet = { name: "longmemeval", turns: [], questions: [] };
  for (const instance of (await Bun.file(path).json()) as Instance[]) {
    const scope = instance.question_id;
    const turns = turnsOf(instance);
    const relevant = turns.filter(({ isEvidence }) => isEvidence).map(({ id }) => id);
    if (scope.endsWith("_abs") || relevant.length === 0) continue;
    set.turns.push(...turns);
    set.questions.push({ scope, id: scope, query: instance.question, relevant });
  }
  return set;
}

function turnsOf(instance: Instance): (Turn & { isEvidence: boolean })[] {
  const scope = instance.question_id;
  return instance.haystack_sessions.flatMap((turns, place) => {
    const session = `${scope}/${place}/${instance.haystack_session_ids[place]}`;
    const time = instance.haystack_dates[place]?.replaceAll("/", "-").replace(/ \(\w+\) /, "T") ?? null;
    return turns
      .map(({ role, content, has_answer }, index) => ({
        scope,
        session,
        time,
        id: `${session}/${index}`,
        speaker: role,
        text: content,
        isEvidence: has_answer === true,
      }))
      .filter(({ text }) => text.trim());
  });
}

// Answers that the server has not acknowledged yet. They are mirrored in browser storage, one key each, so they
// outlive a reload and tabs never overwrite each other. Any tab may send any of them: their ids make that harmless.

export class Outbox {
  #prefix;
  #answers = new Map();
  #clock = 0;

  constructor(project) {
    this.#prefix = `annotator:${project}:`;
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix))) {
      const answer = JSON.parse(localStorage.getItem(key));
      this.#answers.set(answer.id, answer);
    }
  }

  get size() {
    return this.#answers.size;
  }

  all() {
    return [...this.#answers.values()].sort((a, b) => a.order - b.order);
  }

  add(answer) {
    this.#clock = Math.max(this.#clock + 1, Date.now());
    const ordered = { ...answer, order: this.#clock };
    this.#answers.set(answer.id, ordered);
    try {
      localStorage.setItem(this.#prefix + answer.id, JSON.stringify(ordered));
    } catch {
      // Storage is full: the answer is still sent from memory, and the page shows it as unsaved until then.
    }
  }

  remove(answers) {
    for (const { id } of answers) {
      this.#answers.delete(id);
      localStorage.removeItem(this.#prefix + id);
    }
  }
}

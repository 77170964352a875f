// A camera's dates in words. They have no time zone, so none may shift them.

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });
const SHORT_DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** @param {string | null} date Such as "2024-05-03". */
export function dayInWords(date) {
  return date ? DAY.format(new Date(date)).replace(",", "") : "No date";
}

/** @param {string | undefined} date Such as "2024-05-03", which is "3 May 2024" as on the Label page. */
export function shortDay(date) {
  return date ? SHORT_DAY.format(new Date(date)) : "No date";
}

/** @param {string} taken Such as "2024-05-03 14:05". */
export function takenInWords(taken) {
  const [date, time] = taken.split(" ");
  return `${dayInWords(date)}, ${time}`;
}

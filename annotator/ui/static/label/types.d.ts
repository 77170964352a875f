// Names for the parts of the Label page's messages.

import type { Replies } from "#messages/replies";
import type { Requests } from "#messages/requests";

export type LabelRequest = Requests["label"];
export type LabelReply = Replies["label"];
export type Answer = NonNullable<LabelRequest["answers"]>[number];

/** Whose answers a tab gives, and to which project. */
export type Author = { project: string; who: string };
/** What the page is mounted with. */
export type LabelData = Author & { shows_where: boolean };
/** The reply to a tab whose answers were taken. */
export type Receipt = Extract<LabelReply, { refused: unknown }>;
/** The reply to a tab that is at work, as opposed to one that has left or shows another project. */
export type Update = Extract<LabelReply, { queue: unknown }>;
export type Offer = Update["queue"][number];
export type Trail = Update["history"];
export type CurrentLabel = Trail["labels"][number];
export type Keywords = NonNullable<Update["keywords"]>;
export type Corner = Update["corner"];

// Names for the parts of the Label page's messages.

import type { Replies } from "#messages/replies";
import type { Requests } from "#messages/requests";

export type LabelRequest = Requests["label"];
export type LabelReply = Replies["label"];
export type Answer = NonNullable<LabelRequest["answers"]>[number];

/** The reply to a tab that is at work, as opposed to one that has left or shows another project. */
export type Update = Extract<LabelReply, { queue: unknown }>;
export type Offer = Update["queue"][number];
export type AnsweredOffer = NonNullable<Update["trail"]>[number];
export type Keywords = NonNullable<Update["keywords"]>;
export type Curves = Update["curves"];

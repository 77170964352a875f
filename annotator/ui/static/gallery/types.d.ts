// Names for the parts of the gallery's messages.

import type { Pages } from "#messages/pages";
import type { Replies } from "#messages/replies";
import type { Requests } from "#messages/requests";

export type GalleryData = Pages["gallery"];
export type Query = Requests["search"];
export type Found = Replies["search"];
export type Tile = Replies["tiles"][number];
export type Detail = Replies["detail"][number];
export type SweepRequest = Requests["sweep"];
export type SweepGrid = Replies["sweep"];
export type NextStep = Replies["guide"]["step"];
export type Change = Requests["change"];
export type Edit = NonNullable<Change["edit"]>;
export type Changed = Replies["change"];
export type Outcome = Changed["outcome"];
export type Surroundings = Changed["surroundings"];
export type Side = Detail["sides"][number];

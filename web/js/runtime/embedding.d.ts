// The messages between a host page and Setwise in its frame. Later releases only add to them.

/** What a host may hand in, as a message whose `type` is "setwise:give". */
export interface ToFrame {
  /** Any part of a recipe, to fill in the forms. */
  recipe?: object;
  /** Files, which are taken as if the user had dropped them. */
  files?: File[];
  /** "light" or "dark". Anything else follows the system. */
  theme?: string | null;
  /** Whether to offer the user a button that sends a result to the host. */
  acceptResults?: boolean;
}

/** All that a host ever hears. */
export type FromFrame =
  | { type: "setwise:ready" }
  | { type: "setwise:height"; height: number | null }
  | { type: "setwise:result"; result: SentResult };

/** A result that the user chose to send. */
export interface SentResult {
  /** The finding, in a sentence or two. */
  summary: string;
  /** What was done with the inputs. */
  notes: string[];
  /** A paragraph for a paper's methods section. */
  methods: string;
  /** The works that the paragraph cites. */
  citations: string[];
  /** The completed recipe; null for runs set side by side. */
  recipe: object | null;
  /** The tables that the user ticked, by name, as tab-separated text. */
  tables: Record<string, string>;
}

// The messages between the page's thread and its workers. Rust's own messages travel inside them as bytes.

export type Bytes = Uint8Array<ArrayBuffer>;

/** How far the current stage of an analysis has come. */
export interface Progress {
  /** What is being done, in words for a user. */
  stage: string;
  /** The tasks finished. */
  done: number;
  /** The tasks in this stage. */
  total: number;
}

/** What went wrong and what to do about it, each in whole sentences. */
export interface Refusal {
  cause: string;
  remedy: string;
}

/** A recipe from `run()`, one of its figures, or an encoded request from the page. */
export type Question = { recipe: string } | { recipe: string; figure: FigureOrder } | { request: Bytes };

/** The `Order` of `web/worker/src/figure.rs`. */
export interface FigureOrder {
  name: string;
  show: [string, string][];
  width?: number;
  height?: number;
  theme?: string;
  title?: string;
}

/** Something that the user should look at, and what can be done about it. */
export interface Finding {
  /** A plain sentence. */
  text: string;
  /** The name of the figure that shows it. */
  figure?: string;
  /** Changes to the recipe that would answer it. */
  actions: (
    | { LeaveOut: string }
    | { Relabel: { column: string; sample: string; value: string } }
    | { AddCovariate: string }
    | "CenterSamples"
  )[];
}

/** The files of one call, each with a number that tells it from any other file of the same name. */
export type Files = Map<string, { blob: Blob; version: number }>;

export type ToWorker =
  | { type: "start"; module: WebAssembly.Module; lock: string }
  | { type: "call"; id: number; question: Question; files: Files; workers: number }
  | { type: "cancel"; id: number }
  | { type: "supply"; ticket: number; bytes: Bytes }
  | { type: "refuse"; ticket: number; refusal: Refusal }
  | { type: "stage"; loader: number; task: Bytes }
  | { type: "block"; bytes: Bytes }
  | { type: "paint"; request: Bytes }
  | { type: "make"; request: Bytes; files: Record<string, Blob> };

export type FromWorker =
  | { type: "locked" }
  | { type: "crash"; message: string }
  | { type: "done"; id: number; value: unknown }
  | { type: "failed"; id: number; message: string }
  | { type: "cancelled"; id: number }
  | { type: "progress"; id: number; progress: Progress }
  | { type: "decode"; id: number; ticket: number; name: string; blob: Blob; request: Bytes }
  | { type: "asset"; ticket: number; name: string }
  | { type: "read"; ticket: number; blob: Blob }
  | { type: "begin"; id: number; loader: number; task: Bytes }
  | { type: "submit"; ticket: number; bytes: Bytes }
  | { type: "output"; bytes: Bytes }
  | ({ type: "painted" } & PainterAnswer)
  | ({ type: "made" } & ExtrasAnswer);

/** An encoded reply from the worker that paints figures, and the picture if it made one. */
export interface PainterAnswer {
  reply: Bytes;
  image?: ImageBitmap;
}

/** An encoded reply from the worker that makes exports, and the files that it made. */
export interface ExtrasAnswer {
  reply: Bytes;
  files: File[];
}

/** A report as the worker sends it to `run()`. */
export interface SentReport {
  summary: string;
  findings: Finding[];
  figures: { name: string; label: string }[];
  notes: string[];
  methods: string;
  citations: string[];
  recipe: string;
  tables: { name: string; title: string; rows: number; bytes: Bytes }[];
}

// Written by `node tools/reference.mjs` from `setwise schema`. To change it, change the Rust source.

/** Everything about one analysis. */
export interface Recipe {
  /** The version of the recipe format. A number from 1. @default 1 */
  format?: number;
  /** The files to read. On the command line, paths are relative to the recipe. @default {} */
  inputs?: {
    /** Genes by samples. A list means one file a sample, or a Matrix Market triple. */
    expression?: string | Array<string>;
    /** A sample sheet or a CLS file. */
    samples?: string | Array<string>;
    /** Gene set files and `builtin:NAME` libraries. */
    sets?: string | Array<string>;
    /** One score a gene, or a differential expression table. */
    ranks?: string | Array<string>;
    /** A gene list, for over-representation. */
    genes?: string | Array<string>;
    /** The genes that could have been in the list. */
    universe?: string | Array<string>;
    /** A map from probes to genes. */
    chip?: string | Array<string>;
    /** Gene lengths in bases, in place of the built-in ones. */
    lengths?: string | Array<string>;
    /** Chromosome bands, in place of the built-in ones. */
    cytobands?: string | Array<string>;
    /** The Gene Ontology as an OBO file, in place of the built-in graph. */
    ontology?: string | Array<string>;
    /** A second measurement (`concordance`) or a second cohort (`compare_cohorts`). */
    second_expression?: string | Array<string>;
    /** The second cohort's sample sheet. */
    second_samples?: string | Array<string>;
    /** The second cohort's ranking. */
    second_ranks?: string | Array<string>;
    /** Sets that should not be enriched (`benchmark`). */
    negative_sets?: string | Array<string>;
    /** Sets by samples, in place of scoring (`network`). */
    scores?: string | Array<string>;
    /** Pairs of sets that fix the graph (`network`). */
    edges?: string | Array<string>;
  };
  /** How to read a file, by its name, where it was not recognised as intended. */
  files?: Record<string, {
    /** The column of gene identifiers or sample names: its header, or its number counted from 1. */
    id_column?: string | null;
    /** The column of values, in a ranking, an annotation or a file for one sample: its header, or its number. */
    value_column?: string | null;
    /** For a matrix with samples in columns: a column's header, and whether it is a sample. The others are recognised. */
    sample_columns?: Record<string, boolean>;
    /** Whether the samples are in columns or in rows, in a matrix or a sample sheet. */
    orientation?: "samples_in_columns" | "samples_in_rows" | null;
    /** The worksheet of a workbook, by name. */
    worksheet?: string | null;
    /** The object of an .RData file, by name. */
    object?: string | null;
    /** The matrix of an .h5ad file or an R object: X, raw, or the name of a layer or an assay, such as SCT/data. */
    layer?: string | null;
    /** What the columns of a matrix are. */
    columns?: "samples" | "cells" | null;
    /** The decimal mark. The other mark may then separate thousands. */
    decimal?: "point" | "comma" | null;
    /** The cluster or contrast to take from a differential table that holds several. */
    cluster?: string | null;
    /** What the values of a matrix are. */
    scale?: "counts" | "linear" | "intensity" | "log" | null;
    /** The part of the Gene Ontology to take from a file of GO annotations. */
    aspect?: "bp" | "mf" | "cc" | "all" | null;
    /** The evidence codes to leave out of a file of GO annotations, such as IEA. */
    without_evidence?: Array<string>;
    /** For a sample sheet: a sample's name in the matrix, and its name in the sheet if the two names do not match. */
    sample_names?: Record<string, string>;
  }>;
  /** Values that add to or replace those of the sample sheet: column, then sample, then value (null for missing). */
  labels?: Record<string, Record<string, string | null>>;
  /** The columns that were made from scores or clusters, by name. Comparing their groups on the same expression data would be circular, so those groups are only described. */
  derived?: Record<string, {
    /** What the column is, in words. */
    origin: string;
    /** The expression files that it was made from. If none is named, it is the recipe's own. @default [] */
    expression?: string | Array<string>;
  }>;
  /** How the identifiers of the data are matched to those of the sets. @default "auto" */
  match?: "auto" | "exact";
  /** The species of the data, by its common or Latin name. Human gene sets are translated into it through orthologs. "auto" tells human, mouse and rat apart. */
  species?: string;
  /** Steps applied to the expression matrix, in order. @default [] */
  prepare?: Step[];
  /** What to compare, and what to adjust for. */
  design?: {
    /** The sample sheet's column of interest. */
    variable?: string | null;
    /** The level to test. Effects are test minus reference. Leave both out for a column of numbers. */
    test?: string | null;
    /** The level to compare it with. */
    reference?: string | null;
    /** Columns to adjust for; "a:b" is an interaction. @default [] */
    covariates?: Array<string>;
    /** The column that pairs or blocks the samples, such as the patient. */
    pair?: string | null;
    /** How to read covariates that hold numbers. Otherwise, a column with 3 to 12 repeated whole numbers is a category. */
    types?: Record<string, "category" | "number">;
    /** The column that says which samples come from one subject; "auto" to find it by its name, or "none". */
    subject?: string | null;
    /** What to test among three or more groups, in place of one test level. */
    levels?: "any" | "each" | "pairs" | null;
    /** For a variable of numbers: test a curve of any shape, as a natural spline with this many degrees of freedom. A number from 1 to 20. */
    curve?: number | null;
    /** Test whether the variable's effect differs between two levels of another column. */
    differs_by?: {
      /** The sample sheet's column. */
      column: string;
      /** The result is the effect at this level, minus the effect at the reference. */
      test: string;
      /** The level to compare it with. */
      reference: string;
    } | null;
    /** Run the analysis separately in each level of this column, such as each cell type. */
    for_each?: string | null;
    /** For survival: the columns of the follow-up time and of the event. "pair" then gives the strata. */
    outcome?: {
      /** The column of the time to the event, or to the last contact. */
      time: string;
      /** The column that says whether the event happened. */
      event: string;
      /** The value, or the values, that mean an event. All others are censored. The usual codes need none. */
      event_value?: string | number | boolean | Array<string | number | boolean> | null;
    } | null;
    /** A pool of fewer single cells than this is dropped; 10 by default. A number from 0. */
    min_cells?: number | null;
  } | null;
  /** The method and its options. */
  analysis: Analysis;
  /** The seed of all random draws. A number from 0. @default 1 */
  seed?: number;
}

/** A step that prepares the matrix. */
export type Step =
  | KeepSamplesStep
  | DropGenesStep
  | MapIdsStep
  | FilterIqrStep
  | FilterAbundanceStep
  | FilterCountsStep
  | Log2Step
  | UnlogCountsStep
  | CpmStep
  | RpkmStep
  | TpmStep
  | VstStep
  | QuantileNormalizeStep
  | CenterSamplesStep;

/** A method and its options. */
export type Analysis =
  | GsvaMethod
  | SsgseaMethod
  | PlageMethod
  | ZscoreMethod
  | SingscoreMethod
  | ActivityMethod
  | UcellMethod
  | AucellMethod
  | ConcordanceMethod
  | PowerMethod
  | PrepareMethod
  | LimmaMethod
  | VoomMethod
  | Deseq2Method
  | OraMethod
  | GoseqMethod
  | ProjectionMethod
  | GsepdMethod
  | CompareGroupsMethod
  | GseaMethod
  | CameraMethod
  | FryMethod
  | EesMethod
  | CompareCohortsMethod
  | BenchmarkMethod
  | SetTestMethod
  | SplitOverlapMethod
  | PosteriorMethod
  | SetPcaMethod
  | ExploreMethod
  | DiagnosticsMethod
  | SexCheckMethod
  | AneuploidyMethod
  | SurvivalMethod
  | OverlapMethod
  | NetworkMethod;

/** Keeps, or leaves out, samples by their names or by a column of the sample sheet. */
export interface KeepSamplesStep {
  step: "keep_samples";
  /** The column of the sample sheet to choose by. */
  column?: string | null;
  /** Choose the samples that have any of these values in that column. */
  values?: Array<string>;
  /** Choose these samples, in place of a column and values. */
  names?: Array<string>;
  /** Leave the chosen samples out, and keep the others. @default false */
  exclude?: boolean;
}

/** Drops rows by their names, their missing values, or for being constant. */
export interface DropGenesStep {
  step: "drop_genes";
  /** Drop rows whose identifier starts with any of these, such as "AFFX" for control probes. @default [] */
  prefix?: Array<string>;
  /** Drop these rows. @default [] */
  names?: Array<string>;
  /** Drop rows in which more than this fraction of the values is missing. A number from 0 to 1. @default 1 */
  max_missing?: number;
  /** Drop rows with fewer than two distinct values. @default false */
  constant?: boolean;
}

/** Renames rows to gene symbols, and merges those that then share one. */
export interface MapIdsStep {
  step: "map_ids";
  /** Where the symbols come from. @default "auto" */
  using?: "auto" | "chip" | "builtin";
  /** How the rows of one gene become one. @default "auto" */
  collapse?: "auto" | "max_iqr" | "max_mean" | "max_t" | "mean" | "median" | "sum" | "max";
  /** Keep a row that has no gene, or several, under its own identifier. @default false */
  keep_unmapped?: boolean;
}

/** Keeps the rows that vary most, by their interquartile range. */
export interface FilterIqrStep {
  step: "filter_iqr";
  /** Keep rows whose interquartile range is at least this. A number from 0. */
  min?: number | null;
  /** Or keep those whose range is above this quantile of all the ranges. With neither option, it is 0.5. A number from 0 to 1. */
  quantile?: number | null;
}

/** Keeps the rows that are above a level in enough samples. */
export interface FilterAbundanceStep {
  step: "filter_abundance";
  /** The level that a value must exceed. @default 1 */
  above?: number;
  /** The minimum fraction of the samples in which the value must exceed that level. A number from 0 to 1. @default 0.4 */
  fraction?: number;
}

/** Keeps the genes with enough reads to test. */
export interface FilterCountsStep {
  step: "filter_counts";
  /** The reads that a gene needs, in a library of the median size, in as many samples as the smallest group has. A number from 0. @default 10 */
  min_count?: number;
  /** The total number of reads that a gene needs over all samples. A number from 0. @default 15 */
  min_total?: number;
  /** In a group of more than ten samples, only this fraction of the further samples needs those reads. A number from 0 to 1. @default 0.7 */
  min_fraction?: number;
  /** Take the groups from the design. Otherwise all the samples are one group. @default true */
  use_design?: boolean;
}

/** Takes logarithms to base 2. */
export interface Log2Step {
  step: "log2";
  /** What is added to each value first, so that 0 has a logarithm. A number from -1,000,000,000 to 1,000,000,000. @default 1 */
  offset?: number;
  /** Values below this are raised to it first, as negative intensities must be after background subtraction. A number from 0 to 1,000,000,000. */
  floor?: number | null;
}

/** Turns log2(count + 1) back into counts. */
export interface UnlogCountsStep {
  step: "unlog_counts";
}

/** Turns counts into counts per million. */
export interface CpmStep {
  step: "cpm";
  /** How library sizes are corrected. @default "tmm" */
  normalize?: "tmm" | "none";
  /** Take logarithms to base 2. @default false */
  log?: boolean;
  /** With `log`: the reads added to each count of an average library, which reduces the noise of small counts. A number from 0 to 1,000,000. @default 2 */
  prior_count?: number;
}

/** Turns counts into reads per kilobase and million. */
export interface RpkmStep {
  step: "rpkm";
  /** How library sizes are corrected. @default "tmm" */
  normalize?: "tmm" | "none";
  /** Take logarithms to base 2. @default false */
  log?: boolean;
  /** With `log`: the reads added to each count of an average library, which reduces the noise of small counts. A number from 0 to 1,000,000. @default 2 */
  prior_count?: number;
}

/** Turns counts into transcripts per million. */
export interface TpmStep {
  step: "tpm";
}

/** Puts counts on a log scale on which their variance does not depend on their mean. */
export interface VstStep {
  step: "vst";
}

/** Gives every sample the same distribution. */
export interface QuantileNormalizeStep {
  step: "quantile_normalize";
}

/** Subtracts each sample's median. */
export interface CenterSamplesStep {
  step: "center_samples";
  /** Take each sample's median difference from the rows' means. Unlike its plain median, that is not raised when faint proteins are missing. @default false */
  ratios?: boolean;
}

/** Which pathways are active in each sample, relative to the others? */
export interface GsvaMethod {
  method: "gsva";
  /** How each gene's cumulative distribution is smoothed. Auto is none for 200 samples or more, else poisson for counts, else gaussian. @default "auto" */
  kernel?: "auto" | "gaussian" | "poisson" | "none";
  /** The exponent of the rank weights: higher values give more weight to the most extreme genes. A number from 0 to 30. @default 1 */
  tau?: number;
  /** Score by the difference between the largest positive and negative deviations of the running sum, which is approximately normal. Otherwise the larger deviation is the score. @default true */
  max_diff?: boolean;
  /** With max_diff, add the two deviations, so that genes count in both directions. @default false */
  abs_ranking?: boolean;
  /** Rank only the non-zero values, as single cells need. Auto is true for sparse files such as Matrix Market, unless a step has changed their zeros. @default "auto" */
  sparse?: "auto" | boolean;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** In the test on the scores, let the prior variance depend on the mean score. @default false */
  trend?: boolean;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
}

/** Which pathways rank high within each sample by itself? */
export interface SsgseaMethod {
  method: "ssgsea";
  /** The exponent of the rank weights, which R calls alpha. A number from 0 to 30. @default 0.25 */
  tau?: number;
  /** Divide the scores by the range of them all. Adding a set or a sample can then change every score. @default true */
  normalize?: boolean;
  /** How genes with equal values are ranked. @default "shared" */
  ties?: "shared" | "file_order";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** In the test on the scores, let the prior variance depend on the mean score. @default false */
  trend?: boolean;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
}

/** What is the main pattern among a pathway's genes across the samples? */
export interface PlageMethod {
  method: "plage";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** In the test on the scores, let the prior variance depend on the mean score. @default false */
  trend?: boolean;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
}

/** How far above or below average are a pathway's genes in each sample? */
export interface ZscoreMethod {
  method: "zscore";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** In the test on the scores, let the prior variance depend on the mean score. @default false */
  trend?: boolean;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
}

/** How does one sample score, on a scale that other samples cannot change? */
export interface SingscoreMethod {
  method: "singscore";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** In the test on the scores, let the prior variance depend on the mean score. @default false */
  trend?: boolean;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
}

/** Which signalling pathways or transcription factors are active, judged from their targets? */
export interface ActivityMethod {
  method: "activity";
  /** Whether each set is fitted alone. @default "ulm" */
  model?: "ulm" | "mlm";
  /** Subtract each gene's mean first. The scores then depend on the other samples. @default false */
  center?: boolean;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** In the test on the scores, let the prior variance depend on the mean score. @default false */
  trend?: boolean;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
  /** What to take for each gene from a differential table that is given as ranks. @default "statistic" */
  score?: "statistic" | "signed_p" | "effect";
}

/** Which pathways are active in each cell? */
export interface UcellMethod {
  method: "ucell";
  /** Only genes with a better rank than this contribute to the score. By default it is 1,500 for ucell, and a twentieth of the genes for aucell. A number from 0. @default "auto" */
  max_rank?: "auto" | number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
}

/** Which pathways are among each cell's top genes? */
export interface AucellMethod {
  method: "aucell";
  /** Only genes with a better rank than this contribute to the score. By default it is 1,500 for ucell, and a twentieth of the genes for aucell. A number from 0. @default "auto" */
  max_rank?: "auto" | number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
  /** A column of the sheet, such as the cells' cluster, by which to average the scores in the table group_means. @default null */
  summarize_by?: string | null;
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
}

/** Do two measurements of the same samples agree? */
export interface ConcordanceMethod {
  method: "concordance";
  /** Steps applied to the second matrix, as prepare is to the first. @default [] */
  second_prepare?: Step[];
  /** The score, with its options. Each matrix is scored by itself. @default {"method":"gsva","kernel":"auto","tau":1,"max_diff":true,"abs_ranking":false,"sparse":"auto","min_size":10,"max_size":500,"missing":"skip","join_up_down":false} */
  score?: {
    method: "gsva";
    /** How each gene's cumulative distribution is smoothed. Auto is none for 200 samples or more, else poisson for counts, else gaussian. @default "auto" */
    kernel?: "auto" | "gaussian" | "poisson" | "none";
    /** The exponent of the rank weights: higher values give more weight to the most extreme genes. A number from 0 to 30. @default 1 */
    tau?: number;
    /** Score by the difference between the largest positive and negative deviations of the running sum, which is approximately normal. Otherwise the larger deviation is the score. @default true */
    max_diff?: boolean;
    /** With max_diff, add the two deviations, so that genes count in both directions. @default false */
    abs_ranking?: boolean;
    /** Rank only the non-zero values, as single cells need. Auto is true for sparse files such as Matrix Market, unless a step has changed their zeros. @default "auto" */
    sparse?: "auto" | boolean;
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "ssgsea";
    /** The exponent of the rank weights, which R calls alpha. A number from 0 to 30. @default 0.25 */
    tau?: number;
    /** Divide the scores by the range of them all. Adding a set or a sample can then change every score. @default true */
    normalize?: boolean;
    /** How genes with equal values are ranked. @default "shared" */
    ties?: "shared" | "file_order";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "plage";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "zscore";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "singscore";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "activity";
    /** Whether each set is fitted alone. @default "ulm" */
    model?: "ulm" | "mlm";
    /** Subtract each gene's mean first. The scores then depend on the other samples. @default false */
    center?: boolean;
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  };
}

/** How many samples does each score need to detect a change? */
export interface PowerMethod {
  method: "power";
  /** The number of genes. A number from 2 to 50,000. @default 1000 */
  genes?: number;
  /** The number of genes in the set. A number from 1. @default 30 */
  set_size?: number;
  /** The total numbers of samples to try, each even. Half are cases. @default [10,20,40,60] */
  samples?: Array<number>;
  /** The mean shifts of the changed genes to try. @default [0.2,1] */
  signal?: Array<number>;
  /** The shares of the set's genes that change. @default [0.5,0.8] */
  fraction?: Array<number>;
  /** The scores to compare, each with its defaults. @default ["gsva","ssgsea","zscore","plage"] */
  methods?: Array<"gsva" | "ssgsea" | "zscore" | "plage">;
  /** The number of simulated studies in each scenario. A number from 1 to 100,000. @default 200 */
  replicates?: number;
  /** The level of the t-test on the scores. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** Subtract each sample's median before scoring, as normalisation would. @default false */
  center?: boolean;
}

/** What do my data look like after filtering and normalising? */
export interface PrepareMethod {
  method: "prepare";
}

/** Which genes differ between groups? */
export interface LimmaMethod {
  method: "limma";
  /** Let the prior variance depend on mean expression. Use this for log-CPM or log-TPM. @default false */
  trend?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
}

/** Which genes differ between groups? */
export interface VoomMethod {
  method: "voom";
  /** How the samples are made comparable, beyond their library sizes. @default "tmm" */
  normalize?: "tmm" | "quantile" | "none";
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
}

/** Which genes differ between groups? */
export interface Deseq2Method {
  method: "deseq2";
  /** How the expected dispersion depends on the mean count. @default "parametric" */
  dispersion_trend?: "parametric" | "mean";
  /** Give no p-value to a gene whose fit is dominated by one sample, by Cook's distance. It needs groups of three. @default true */
  cooks_cutoff?: boolean;
  /** In groups of seven or more, replace such a count by a typical one and fit the gene again. @default true */
  replace_outliers?: boolean;
  /** Leave the genes with the fewest reads out of the adjustment, if that makes more of the other genes significant. Methods that go on to test sets never do this. @default true */
  independent_filtering?: boolean;
  /** The false discovery rate: a result is significant if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A result is significant only if its effect is at least this large. This does not change the p-values. A number from 0. @default 0 */
  min_effect?: number;
}

/** What is in my gene list? */
export interface OraMethod {
  method: "ora";
  /** Test the genes that go up and those that go down separately. Auto does so whenever the genes have directions. @default "auto" */
  signed?: "auto" | boolean;
  /** The model that tests each gene. Auto is voom for counts and otherwise limma. @default "auto" */
  ranking?: "auto" | "limma" | "voom" | "deseq2";
  /** That model's own options, such as {"trend": true} for limma. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What the scores of a two-column ranking are. Genes can be selected from it only if that is `signed_p`. @default "statistic" */
  score?: "statistic" | "signed_p";
  /** How the genes' p-values are adjusted before they are compared with `alpha`. @default "bh" */
  adjust?: "bh" | "bonferroni" | "none";
  /** A gene is selected if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A gene is selected only if its effect is at least this large. A number from 0. @default 0 */
  min_effect?: number;
  /** After selection, drop the genes that are in no set, as goseq and clusterProfiler do. @default false */
  annotated_only?: boolean;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
}

/** What is in my gene list, allowing for gene length? */
export interface GoseqMethod {
  method: "goseq";
  /** What to correct for. @default "length" */
  bias?: "length" | "none";
  /** The model that tests each gene. Auto is voom for counts and otherwise limma. @default "auto" */
  ranking?: "auto" | "limma" | "voom" | "deseq2";
  /** That model's own options, such as {"trend": true} for limma. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What the scores of a two-column ranking are. Genes can be selected from it only if that is `signed_p`. @default "statistic" */
  score?: "statistic" | "signed_p";
  /** How the genes' p-values are adjusted before they are compared with `alpha`. @default "bh" */
  adjust?: "bh" | "bonferroni" | "none";
  /** A gene is selected if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A gene is selected only if its effect is at least this large. A number from 0. @default 0 */
  min_effect?: number;
  /** After selection, drop the genes that are in no set, as goseq and clusterProfiler do. @default false */
  annotated_only?: boolean;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
}

/** Where do my other samples fall between the two groups? */
export interface ProjectionMethod {
  method: "projection";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 2 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** A gene joins the clustering if its variance over the tested samples is above this. It suits log2 values. A number from 0. @default 0.05 */
  min_variance?: number;
  /** The maximum number of permutations for one set, if `exact` is off. A number from 1 to 1,000,000. @default 400 */
  permutations?: number;
  /** Compute the p-value exactly, over all permutations. Otherwise draw permutations until the result is clear, as the paper does. @default true */
  exact?: boolean;
}

/** Which gene sets changed, and where does every sample fall in them? */
export interface GsepdMethod {
  method: "gsepd";
  /** The minimum mean normalised count of a gene that is included. A number from 0. @default 20 */
  min_mean?: number;
  /** A gene is changed if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** A gene is changed only if its log2 fold change is at least this large. A number from 0. @default 1 */
  min_effect?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 2 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** A set is significant if its adjusted p is at most this in any of the three lists. A number from 0 to 1. @default 0.05 */
  set_alpha?: number;
  /** The largest significant set to project. A number from 0. @default 500 */
  max_projected_size?: number;
  /** Sets to project whether or not they are significant, and whatever their size. @default [] */
  always_project?: Array<string>;
  /** Compare every pair of the variable's levels. The design then names no test and no reference. @default false */
  all_pairs?: boolean;
  /** The options of deseq2. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What the enrichment test corrects for. @default "length" */
  bias?: "length" | "none";
  /** In the enrichment test, drop the genes that are in no set. @default false */
  annotated_only?: boolean;
  /** A gene joins the clustering if its variance over the tested samples is above this. It suits log2 values. A number from 0. @default 0.05 */
  min_variance?: number;
  /** The maximum number of permutations for one set, if `exact` is off. A number from 1 to 1,000,000. @default 400 */
  permutations?: number;
  /** Compute the p-value exactly, over all permutations. Otherwise draw permutations until the result is clear, as the paper does. @default true */
  exact?: boolean;
}

/** Which pathways differ between groups? */
export interface CompareGroupsMethod {
  method: "compare_groups";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** The false discovery rate at which a set counts as supported. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** The number of null draws. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
}

/** Which pathways are enriched at the top or the bottom of my ranking of genes? */
export interface GseaMethod {
  method: "gsea";
  /** What is randomised for the null distribution. Auto permutes samples if that is possible in at least 1,000 ways, and otherwise rotates them. It permutes genes only if you give a ranking. @default "auto" */
  permute?: "auto" | "genes" | "samples" | "rotations";
  /** The exponent of a gene's score in its weight: 0 counts all genes alike, and higher values give more weight to the extremes. A number from 0 to 100. @default 1 */
  weight?: number;
  /** How p is found. Auto is multilevel for genes, same_sign for samples, and pooled for rotations. @default "auto" */
  p_method?: "auto" | "multilevel" | "same_sign" | "absolute" | "pooled";
  /** How genes are ranked from expression: a model, or a metric of GSEA desktop. Auto is limma, but voom for counts that are not rotated. @default "auto" */
  ranking?: "auto" | "limma" | "voom" | "deseq2" | "signal_to_noise" | "t_test" | "difference" | "ratio" | "log2_ratio" | "pearson" | "spearman" | "cosine" | "euclidean" | "manhattan";
  /** The ranking's own options, such as {"trend": true} for limma or {"median": true} for a metric. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What a model or a differential table gives each gene. @default "statistic" */
  score?: "statistic" | "signed_p" | "effect";
  /** Which end of the ranking is tested. Auto is both, unless a given ranking has scores of only one sign. @default "auto" */
  side?: "auto" | "both" | "up" | "down";
  /** The number of null draws. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** When permuting genes, let one sample of random sets serve all sets. Without, each has its own, which is slower and gives a family-wise error rate. @default true */
  share_null?: boolean;
  /** The smallest p that the multilevel method estimates; 0 for no limit. A number from 0 to 1. @default 1e-50 */
  min_p?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** Mark the significant sets whose enrichment another set explains. @default false */
  collapse?: boolean;
  /** The false discovery rate at which a set counts as significant. A number from 0 to 1. @default 0.05 */
  alpha?: number;
}

/** Which pathways changed more than the other genes did? */
export interface CameraMethod {
  method: "camera";
  /** The mean correlation between a set's genes: each set's own estimate, or one number for all. limma's 0.01 ranks sets well, but gives many false positives. A number from -1 to 1. @default "estimate" */
  correlation?: "estimate" | number;
  /** Compare the genes' ranks, not their statistics, so that a few extreme genes count for less. @default false */
  use_ranks?: boolean;
  /** The model of each gene. Auto is voom for counts, else limma. @default "auto" */
  ranking?: "auto" | "limma" | "voom";
  /** That model's own options, such as {"trend": true} for limma. @default {} */
  ranking_options?: Record<string, unknown>;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
}

/** Which pathways changed at all? */
export interface FryMethod {
  method: "fry";
  /** The model of each gene. Auto is voom for counts, else limma. @default "auto" */
  ranking?: "auto" | "limma" | "voom";
  /** That model's own options, such as {"trend": true} for limma. @default {} */
  ranking_options?: Record<string, unknown>;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
}

/** Which findings are significant with every GSEA weight? */
export interface EesMethod {
  method: "ees";
  /** The exponents of a gene's score in its weight: GSEA is run once with each. @default [0,1,1.5,2] */
  weights?: Array<number>;
  /** How p-values are adjusted over the sets, within each run. @default "bh" */
  adjust?: "bh" | "bonferroni" | "none";
  /** A set is significant in a run if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** How many runs must agree, at least, for a consensus. With fewer weights than this, all must. A number from 1 to 10. @default 3 */
  min_ees?: number;
  /** What is randomised for the null distribution. Auto permutes samples if that is possible in at least 1,000 ways, and otherwise rotates them. It permutes genes only if you give a ranking. @default "auto" */
  permute?: "auto" | "genes" | "samples" | "rotations";
  /** How p is found. Auto is multilevel for genes, same_sign for samples, and pooled for rotations. @default "auto" */
  p_method?: "auto" | "multilevel" | "same_sign" | "absolute" | "pooled";
  /** How genes are ranked from expression: a model, or a metric of GSEA desktop. Auto is limma, but voom for counts that are not rotated. @default "auto" */
  ranking?: "auto" | "limma" | "voom" | "deseq2" | "signal_to_noise" | "t_test" | "difference" | "ratio" | "log2_ratio" | "pearson" | "spearman" | "cosine" | "euclidean" | "manhattan";
  /** The ranking's own options, such as {"trend": true} for limma or {"median": true} for a metric. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What a model or a differential table gives each gene. @default "statistic" */
  score?: "statistic" | "signed_p" | "effect";
  /** Which end of the ranking is tested. Auto is both, unless a given ranking has scores of only one sign. @default "auto" */
  side?: "auto" | "both" | "up" | "down";
  /** The number of null draws. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** When permuting genes, let one sample of random sets serve all sets. Without, each has its own, which is slower and gives a family-wise error rate. @default true */
  share_null?: boolean;
  /** The smallest p that the multilevel method estimates; 0 for no limit. A number from 0 to 1. @default 1e-50 */
  min_p?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
}

/** Do two cohorts agree? */
export interface CompareCohortsMethod {
  method: "compare_cohorts";
  /** The exponents of a gene's score in its weight: GSEA is run once with each. @default [0,1,1.5,2] */
  weights?: Array<number>;
  /** How p-values are adjusted over the sets, within each run. @default "bh" */
  adjust?: "bh" | "bonferroni" | "none";
  /** A set is significant in a run if its adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** How many runs must agree, at least, for a consensus. With fewer weights than this, all must. A number from 1 to 10. @default 3 */
  min_ees?: number;
  /** What is randomised for the null distribution. Auto permutes samples if that is possible in at least 1,000 ways, and otherwise rotates them. It permutes genes only if you give a ranking. @default "auto" */
  permute?: "auto" | "genes" | "samples" | "rotations";
  /** How p is found. Auto is multilevel for genes, same_sign for samples, and pooled for rotations. @default "auto" */
  p_method?: "auto" | "multilevel" | "same_sign" | "absolute" | "pooled";
  /** How genes are ranked from expression: a model, or a metric of GSEA desktop. Auto is limma, but voom for counts that are not rotated. @default "auto" */
  ranking?: "auto" | "limma" | "voom" | "deseq2" | "signal_to_noise" | "t_test" | "difference" | "ratio" | "log2_ratio" | "pearson" | "spearman" | "cosine" | "euclidean" | "manhattan";
  /** The ranking's own options, such as {"trend": true} for limma or {"median": true} for a metric. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What a model or a differential table gives each gene. @default "statistic" */
  score?: "statistic" | "signed_p" | "effect";
  /** Which end of the ranking is tested. Auto is both, unless a given ranking has scores of only one sign. @default "auto" */
  side?: "auto" | "both" | "up" | "down";
  /** The number of null draws. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** When permuting genes, let one sample of random sets serve all sets. Without, each has its own, which is slower and gives a family-wise error rate. @default true */
  share_null?: boolean;
  /** The smallest p that the multilevel method estimates; 0 for no limit. A number from 0 to 1. @default 1e-50 */
  min_p?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** The second cohort's design, if it is not the first's. @default null */
  second_design?: {
    /** The sample sheet's column of interest. */
    variable?: string | null;
    /** The level to test. Effects are test minus reference. Leave both out for a column of numbers. */
    test?: string | null;
    /** The level to compare it with. */
    reference?: string | null;
    /** Columns to adjust for; "a:b" is an interaction. @default [] */
    covariates?: Array<string>;
    /** The column that pairs or blocks the samples, such as the patient. */
    pair?: string | null;
    /** How to read covariates that hold numbers. Otherwise, a column with 3 to 12 repeated whole numbers is a category. */
    types?: Record<string, "category" | "number">;
    /** The column that says which samples come from one subject; "auto" to find it by its name, or "none". */
    subject?: string | null;
    /** What to test among three or more groups, in place of one test level. */
    levels?: "any" | "each" | "pairs" | null;
    /** For a variable of numbers: test a curve of any shape, as a natural spline with this many degrees of freedom. A number from 1 to 20. */
    curve?: number | null;
    /** Test whether the variable's effect differs between two levels of another column. */
    differs_by?: {
      /** The sample sheet's column. */
      column: string;
      /** The result is the effect at this level, minus the effect at the reference. */
      test: string;
      /** The level to compare it with. */
      reference: string;
    } | null;
    /** Run the analysis separately in each level of this column, such as each cell type. */
    for_each?: string | null;
    /** For survival: the columns of the follow-up time and of the event. "pair" then gives the strata. */
    outcome?: {
      /** The column of the time to the event, or to the last contact. */
      time: string;
      /** The column that says whether the event happened. */
      event: string;
      /** The value, or the values, that mean an event. All others are censored. The usual codes need none. */
      event_value?: string | number | boolean | Array<string | number | boolean> | null;
    } | null;
    /** A pool of fewer single cells than this is dropped; 10 by default. A number from 0. */
    min_cells?: number | null;
  } | null;
  /** The network keeps the genes that are in the leading edge of at least this many core sets. A number from 1. @default 2 */
  min_links?: number;
}

/** Which variant of GSEA or ORA best finds sets known to be enriched? */
export interface BenchmarkMethod {
  method: "benchmark";
  /** The exponents of a gene's score in its weight: GSEA is run once with each. @default [0,1,1.5,2] */
  weights?: Array<number>;
  /** The nulls to try. @default ["genes"] */
  permute?: Array<"genes" | "samples" | "rotations">;
  /** How GSEA finds p. Multilevel applies to permuting genes alone. @default "same_sign" */
  p_method?: "multilevel" | "same_sign" | "absolute" | "pooled";
  /** How many random sets serve as negative controls, if the input negative_sets is not given. A number from 1 to 100,000. @default 1000 */
  negatives?: number;
  /** Over-representation selects the genes whose adjusted p is at most this. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** Keep only the positives with p < 0.05 in some variant of GSEA. That is circular, and inflates the AUC. @default false */
  filter_positives?: boolean;
  /** How genes are ranked from expression: a model, or a metric of GSEA desktop. Auto is limma, but voom for counts that are not rotated. @default "auto" */
  ranking?: "auto" | "limma" | "voom" | "deseq2" | "signal_to_noise" | "t_test" | "difference" | "ratio" | "log2_ratio" | "pearson" | "spearman" | "cosine" | "euclidean" | "manhattan";
  /** The ranking's own options, such as {"trend": true} for limma or {"median": true} for a metric. @default {} */
  ranking_options?: Record<string, unknown>;
  /** What a model or a differential table gives each gene. @default "statistic" */
  score?: "statistic" | "signed_p" | "effect";
  /** Which end of the ranking is tested. Auto is both, unless a given ranking has scores of only one sign. @default "auto" */
  side?: "auto" | "both" | "up" | "down";
  /** The number of null draws. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** When permuting genes, let one sample of random sets serve all sets. Without, each has its own, which is slower and gives a family-wise error rate. @default true */
  share_null?: boolean;
  /** The smallest p that the multilevel method estimates; 0 for no limit. A number from 0 to 1. @default 1e-50 */
  min_p?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 15 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
}

/** Which pathways still differ after adjusting for covariates? */
export interface SetTestMethod {
  method: "set_test";
  /** What is computed for each gene. @default "t" */
  gene_statistic?: "t" | "moderated_t";
  /** How the members' statistics are combined. @default "scaled_sum" */
  aggregate?: "scaled_sum" | "mean" | "median" | "sign";
  /** What is subtracted from every gene's statistic, to remove a shift that all genes share. @default "zero" */
  baseline?: "zero" | "mean" | "median";
  /** How many times to permute the samples. With 0 there is only the normal approximation. A number from 0 to 10,000,000. @default 5000 */
  permutations?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
  /** Use the weights that the file of sets gives its members, as in "TP53,-1". @default true */
  use_weights?: boolean;
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
}

/** Which of two overlapping sets carries the signal? */
export interface SplitOverlapMethod {
  method: "split_overlap";
  /** A set, or a part of a pair, is significant if its one-sided p is at most this. A number from 0 to 1. @default 0.01 */
  alpha?: number;
  /** Pair only sets that share at least this many genes. A number from 1. @default 10 */
  min_shared?: number;
  /** Split at most this many pairs, the most alike first. A number from 1 to 10,000. @default 200 */
  max_pairs?: number;
  /** Split exactly these pairs of sets, significant or not: [["A", "B"], ...]. @default null */
  pairs?: Array<Array<string>> | null;
  /** What is computed for each gene. @default "t" */
  gene_statistic?: "t" | "moderated_t";
  /** How the members' statistics are combined. @default "scaled_sum" */
  aggregate?: "scaled_sum" | "mean" | "median" | "sign";
  /** What is subtracted from every gene's statistic, to remove a shift that all genes share. @default "zero" */
  baseline?: "zero" | "mean" | "median";
  /** How many times to permute the samples. With 0 there is only the normal approximation. A number from 0 to 10,000,000. @default 5000 */
  permutations?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
}

/** Which pathways contain many changed genes, whichever way they change? */
export interface PosteriorMethod {
  method: "posterior";
  /** The model of the intensities. @default "gamma_gamma" */
  model?: "gamma_gamma" | "lognormal_normal";
  /** The genes whose rate of change gives the expected count. @default "all" */
  background?: "all" | "sets";
  /** How a count is turned into a p-value. @default "normal" */
  tail?: "normal" | "binomial";
  /** Count a gene as up or down if its probability of having changed is at least this. A number from 0 to 1. @default 0.5 */
  min_posterior?: number;
  /** The false discovery rate at which a set counts as supported. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** The number of permutations of the samples. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
}

/** Do these genes move together? */
export interface SetPcaMethod {
  method: "set_pca";
  /** The share of a set's variance that its components must reach. A number from 0 to 1. @default 0.7 */
  variance_share?: number;
  /** The level of the test that the remaining components are equal. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** How many random sets of each size to compare with. With 0 there are no p-values. A number from 0 to 1,000,000. @default 1000 */
  permutations?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
}

/** How do my samples relate to each other, and is any an outlier or a copy? */
export interface ExploreMethod {
  method: "explore";
  /** How many genes, those of greatest variance, give the principal components. A number from 2 to 20,000. @default 500 */
  genes?: number;
  /** With more samples or cells than this, so many are drawn at random. A number from 10 to 5,000. @default 1000 */
  max_samples?: number;
}

/** Which samples fit badly, and is my design missing something? */
export interface DiagnosticsMethod {
  method: "diagnostics";
  /** The kind of residual in every table and figure. @default "external" */
  residual?: "external" | "internal" | "normalized" | "raw";
  /** How many groups to cut the samples' tree into. A number from 2. @default 2 */
  clusters?: number;
  /** Also write the residuals, Cook's distances, DFFITS and DFBETAS of every gene. @default false */
  gene_tables?: boolean;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
}

/** Does each sample's recorded sex match its Y genes? */
export interface SexCheckMethod {
  method: "sex_check";
  /** The sample sheet's column that records sex. @default "sex" */
  column?: string;
  /** The values that mean male, in any letter case. @default ["m","male"] */
  male?: Array<string>;
  /** The values that mean female. @default ["f","female"] */
  female?: Array<string>;
}

/** Has a sample gained or lost a whole chromosome? */
export interface AneuploidyMethod {
  method: "aneuploidy";
  /** First subtract each sample's median. Without that, offsets between samples hide nearly every call. @default true */
  center?: boolean;
  /** The minimum relative difference from the median sample for a gain or a loss. A number from 0 to 1. @default 0.16666666666666666 */
  min_change?: number;
  /** How many data sets without outliers make the reference distribution. A number from 1 to 1,000,000. @default 10000 */
  simulations?: number;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
}

/** Which pathways go with survival? */
export interface SurvivalMethod {
  method: "survival";
  /** How the sets are scored in each sample, with that method's options. @default {"method":"gsva","kernel":"auto","tau":1,"max_diff":true,"abs_ranking":false,"sparse":"auto","min_size":10,"max_size":500,"missing":"skip","join_up_down":false} */
  score?: {
    method: "gsva";
    /** How each gene's cumulative distribution is smoothed. Auto is none for 200 samples or more, else poisson for counts, else gaussian. @default "auto" */
    kernel?: "auto" | "gaussian" | "poisson" | "none";
    /** The exponent of the rank weights: higher values give more weight to the most extreme genes. A number from 0 to 30. @default 1 */
    tau?: number;
    /** Score by the difference between the largest positive and negative deviations of the running sum, which is approximately normal. Otherwise the larger deviation is the score. @default true */
    max_diff?: boolean;
    /** With max_diff, add the two deviations, so that genes count in both directions. @default false */
    abs_ranking?: boolean;
    /** Rank only the non-zero values, as single cells need. Auto is true for sparse files such as Matrix Market, unless a step has changed their zeros. @default "auto" */
    sparse?: "auto" | boolean;
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "ssgsea";
    /** The exponent of the rank weights, which R calls alpha. A number from 0 to 30. @default 0.25 */
    tau?: number;
    /** Divide the scores by the range of them all. Adding a set or a sample can then change every score. @default true */
    normalize?: boolean;
    /** How genes with equal values are ranked. @default "shared" */
    ties?: "shared" | "file_order";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "plage";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "zscore";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "singscore";
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  } | {
    method: "activity";
    /** Whether each set is fitted alone. @default "ulm" */
    model?: "ulm" | "mlm";
    /** Subtract each gene's mean first. The scores then depend on the other samples. @default false */
    center?: boolean;
    /** Leave out sets with fewer genes than this in the data. A number from 0. @default 5 */
    min_size?: number;
    /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
    max_size?: number | null;
    /** What to do about missing values. @default "skip" */
    missing?: "skip" | "drop_genes" | "refuse";
    /** Join NAME_UP and NAME_DN into one signed set. @default false */
    join_up_down?: boolean;
  };
  /** How the samples are grouped by their scores, for the curves and the log-rank test. @default "median" */
  split?: "median" | "tertiles";
  /** The false discovery rate of the Cox models, and the level of the test against random sets. A number from 0 to 1. @default 0.05 */
  alpha?: number;
  /** The number of random sets that each set is compared with. A number from 1 to 1,000,000. @default 1000 */
  permutations?: number;
  /** How many of the best sets have their curves in the table curves. Any set's curves can be drawn. A number from 0. @default 10 */
  curves?: number;
}

/** How redundant are these sets? */
export interface OverlapMethod {
  method: "overlap";
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 1 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default null */
  max_size?: number | null;
  /** List only the pairs that share at least this fraction of the smaller set. A number from 0 to 1. @default 0 */
  min_overlap?: number;
}

/** Which pathways move together? */
export interface NetworkMethod {
  method: "network";
  /** How many other sets each test takes into account: one number, or one for each group. Auto is the group's size minus 5. A number from 0. @default "auto" */
  q?: "auto" | number | Record<string, number>;
  /** Tests of each pair in each group. Too few give false edges, so use 1,000 for a final result. A number from 1 to 100,000. @default 100 */
  draws?: number;
  /** The level of each of those tests. A number from 0.000000001 to 0.99. @default 0.05 */
  alpha?: number;
  /** Never join two sets that share more than this fraction of the smaller one's genes. A number from 0 to 1. @default 0.05 */
  max_overlap?: number;
  /** The greatest non-rejection rate of an edge. Auto is the greatest whose graph can be fitted. @default "auto" */
  cutoff?: "auto" | number;
  /** How many cut-offs auto tries. A number from 1 to 1,000. @default 20 */
  cutoff_steps?: number;
  /** The maximum number of edges to fit. The time grows with the cube of their number. A number from 0 to 20,000. @default 5000 */
  max_edges?: number;
  /** Subtract the group means, so that a difference between groups does not look like cross-talk. @default true */
  center_groups?: boolean;
  /** Keep the edges whose adjusted p is below this. A number from 0 to 1. @default 0.1 */
  fdr?: number;
  /** Keep the edges whose absolute correlation is above this. A number from 0 to 1. @default 0.7 */
  min_correlation?: number;
  /** How many of the best-connected sets to call hubs. A number from 0 to 100. @default 4 */
  hubs?: number;
  /** How many times to repeat the analysis on shuffled scores, to estimate the number of false edges. A number from 0 to 1,000. @default 3 */
  shuffles?: number;
  /** How each gene's cumulative distribution is smoothed. Auto is none for 200 samples or more, else poisson for counts, else gaussian. @default "auto" */
  kernel?: "auto" | "gaussian" | "poisson" | "none";
  /** The exponent of the rank weights: higher values give more weight to the most extreme genes. A number from 0 to 30. @default 1 */
  tau?: number;
  /** Score by the difference between the largest positive and negative deviations of the running sum, which is approximately normal. Otherwise the larger deviation is the score. @default true */
  max_diff?: boolean;
  /** With max_diff, add the two deviations, so that genes count in both directions. @default false */
  abs_ranking?: boolean;
  /** Rank only the non-zero values, as single cells need. Auto is true for sparse files such as Matrix Market, unless a step has changed their zeros. @default "auto" */
  sparse?: "auto" | boolean;
  /** Leave out sets with fewer genes than this in the data. A number from 0. @default 10 */
  min_size?: number;
  /** Leave out sets with more genes than this in the data; null for no limit. A number from 1. @default 500 */
  max_size?: number | null;
  /** What to do about missing values. @default "skip" */
  missing?: "skip" | "drop_genes" | "refuse";
  /** Join NAME_UP and NAME_DN into one signed set. @default false */
  join_up_down?: boolean;
}

# Paths are relative to the folder in which Snakemake works.
cohorts: cohorts.tsv
tables: [sets]
recipes:
  hallmark:
    inputs: { sets: ["builtin:hallmark"] }
    analysis: { method: gsva }
  reactome:
    inputs: { sets: ["builtin:reactome"] }
    analysis: { method: gsva, min_size: 15 }

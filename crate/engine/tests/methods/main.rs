//! Whole analyses through the engine's one door. They share one binary, since each binary links the whole engine.

mod support;

mod cells;
mod designs;
mod edges;
mod engine;
mod labels;
mod layers;
mod scale;
mod scores;
mod signatures;
mod survival;

// Genes, and lists of them
mod counts;
mod limma;
mod ora;
mod prepare;
mod projection;

// Tests on a ranking
mod camera;
mod compare_groups;
mod consensus;
mod explore;
mod figures;
mod gsea;

// Linear models and checks of samples
mod linear_models;
mod sample_checks;

// Relations between sets
mod relations;

// Inputs
mod organisms;
mod proteins;

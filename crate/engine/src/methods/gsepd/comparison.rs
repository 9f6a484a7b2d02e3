//! The whole analysis of one pair of conditions.

use std::rc::Rc;

use setwise_data::Expression;
use setwise_report::{
    Error, Notes, Result,
    words::{count, grouped, none_of, rounded},
};
use setwise_stats::{adjust::benjamini_hochberg, describe::standardized, linalg::Components, rank::reorder};

use super::Gsepd;
use crate::{
    models::{
        differential::{
            Call, Tested,
            model::{Fitted, GeneModel},
        },
        lists::{Enriched, Hit, Universe, length::Goseq},
        projection::{Projected, is_usable, two_groups},
    },
    recipe::schema::unknown,
    run::job::Job,
    study::{
        cohort::Cohort,
        design::Design,
        prepare::{Takes, vst::stabilize},
        sets::Sets,
    },
};

/// The fewest changed genes that position the samples.
const FEWEST_CHANGED: usize = 3;

pub(super) struct Comparison {
    pub design: Design,
    /// Every gene. Only those of the universe have an adjusted p.
    pub tested: Tested,
    /// The universe's genes, as rows of the matrix.
    pub rows: Vec<usize>,
    pub goseq: Goseq,
    pub significant: usize,
    /// The best hit of each set that is significant or was asked for, by adjusted p.
    pub reported: Vec<Hit>,
    /// The projection, on the variance-stabilised counts, and the best hit of each of its sets.
    pub projected: Projected,
    pub projected_hits: Vec<Hit>,
    pub components: Vec<SamplePca>,
}

/// The samples' principal components over some genes.
pub(super) struct SamplePca {
    pub over: &'static str,
    pub genes: Vec<usize>,
    pub found: Components,
}

pub(super) struct Fit {
    pub cohort: Cohort,
    design: Design,
    fitted: Rc<Fitted>,
}

/// DESeq2 on the job's design.
pub(super) async fn fit(job: &mut Job<'_>, model: GeneModel) -> Result<Fit> {
    let cohort = job.cohort(Takes::Counts).await?;
    let design = cohort.design(&mut job.notes)?;
    two_groups(&design)?;
    Ok(Fit { fitted: model.fit(job, &cohort, &design).await?, cohort, design })
}

impl Gsepd {
    pub(super) async fn compare(&self, job: &mut Job<'_>, Fit { cohort, design, fitted }: Fit) -> Result<Comparison> {
        let mut tested = Tested::of_genes(&cohort, &design, fitted.effects.clone(), self.calling());
        let (universe, rows) = self.universe(job, &mut tested).await?;
        let goseq = Goseq::new(job, &Rc::new(universe), self.bias).await?;
        let (reported, always) = self.reported(&goseq.enriched)?;
        let significant = reported.iter().filter(|hit| hit.p_adjusted <= self.set_alpha).count();
        let is_projected = |hit: &&Hit| hit.urn.marked <= self.max_projected_size || always.contains(&hit.set);
        let projected_hits: Vec<Hit> = reported.iter().filter(is_projected).copied().collect();
        self.note_sets(&goseq.enriched, [significant, projected_hits.len()], &mut job.notes);

        let make = async |job: &mut Job<'_>, cohort: Cohort| stabilize(job, &cohort.expression).await;
        let values = job.computed("stabilised counts", cohort.without_design(), make).await?;
        let sets = goseq.enriched.universe.sets.select(&projected_hits.iter().map(|hit| hit.set).collect::<Vec<_>>());
        let in_matrix =
            |gene: &u32| Some(rows[*gene as usize]).filter(|&row| is_usable(&values, row)).map(|row| row as u32);
        let members = sets.members.iter().map(|members| members.iter().filter_map(in_matrix)).collect();
        let stabilised = cohort.with_values(Rc::clone(&values), "vst");
        let mut projected = self.clustering.project(job, stabilised, &design, Sets { members, ..sets }).await?;
        let evidence =
            projected_hits.iter().zip(&projected.results).map(|(hit, result)| hit.p_adjusted + result.separation.p);
        projected.order = projected.sets.by_p(&evidence.collect::<Vec<_>>());

        let changed: Vec<usize> = rows.iter().copied().filter(|&gene| tested.call(gene) != Call::No).collect();
        let changed = (changed.len() >= FEWEST_CHANGED).then(|| SamplePca::new("changed", &values, &changed));
        let components = [SamplePca::new("universe", &values, &rows)].into_iter().chain(changed).collect();
        Ok(Comparison { design, tested, rows, goseq, significant, reported, projected, projected_hits, components })
    }

    /// The genes that take part, and their rows. The p-values of `tested` are adjusted again over just these.
    async fn universe(&self, job: &mut Job<'_>, tested: &mut Tested) -> Result<(Universe, Vec<usize>)> {
        let genes = tested.effects.p.iter().zip(&tested.effects.mean);
        let p: Vec<f64> = genes.map(|(&p, &mean)| if mean >= self.min_mean { p } else { f64::NAN }).collect();
        let rows: Vec<usize> = (0..p.len()).filter(|&gene| !p[gene].is_nan()).collect();
        if rows.is_empty() {
            return Err(Error::new(
                format!("No gene with a p-value has a mean normalised count of {} or more.", self.min_mean),
                "Give raw read counts, not logged or scaled ones, or lower min_mean.",
            ));
        }
        tested.p_adjusted = benjamini_hochberg(&p);
        let names = rows.iter().map(|&gene| tested.names[gene].clone()).collect();
        let mut universe = Universe::new(job, names, (self.sizes.limits(), self.annotated_only)).await?;
        universe.calls = rows.iter().map(|&gene| tested.call(gene)).collect();
        universe.selected = universe.calls.iter().map(|&call| call != Call::No).collect();
        universe.contrast = Some(tested.contrast.clone());
        let annotated = if self.annotated_only {
            format!(" Sets are tested on the {} that are in some set.", grouped(universe.size()))
        } else {
            String::new()
        };
        job.notes.info(format!(
            "The universe is the {} with a p-value and a mean normalised count of at least {}. P-values are adjusted over \
             just these, with no independent filtering.{annotated}",
            count(rows.len(), "gene"),
            self.min_mean
        ));
        if !universe.selected.contains(&true) {
            let least = rounded(tested.p_adjusted.iter().copied().fold(1.0, f64::min));
            job.notes
                .info(format!("No gene is changed {}; the smallest adjusted p is {least}.", self.calling().describe()));
        }
        Ok((universe, rows))
    }

    /// The best hits of the sets that are significant or in `always_project`, and the indices of the latter.
    fn reported(&self, enriched: &Enriched) -> Result<(Vec<Hit>, Vec<usize>)> {
        let names = &enriched.universe.sets.names;
        let index = |wanted: &String| {
            let missing = || unknown("tested set in always_project", wanted, names.iter().map(String::as_str));
            names.iter().position(|name| name == wanted).ok_or_else(missing)
        };
        let always = self.always_project.iter().map(index).collect::<Result<Vec<usize>>>()?;
        let mut best = enriched.hits[..names.len()].to_vec();
        for hit in &enriched.hits {
            let key = |hit: &Hit| (hit.p_adjusted, hit.ln_p, hit.side);
            if key(hit) < key(&best[hit.set]) {
                best[hit.set] = *hit;
            }
        }
        let (ln_p, adjusted): (Vec<f64>, Vec<f64>) = best.iter().map(|hit| (hit.ln_p, hit.p_adjusted)).unzip();
        let order = reorder(&enriched.universe.sets.by_p(&ln_p), &adjusted);
        let kept = order.into_iter().filter(|set| best[*set].p_adjusted <= self.set_alpha || always.contains(set));
        Ok((kept.map(|set| best[set]).collect(), always))
    }

    fn note_sets(&self, enriched: &Enriched, [significant, projected]: [usize; 2], notes: &mut Notes) {
        if significant == 0 {
            let least = rounded(enriched.hits.iter().map(|hit| hit.p_adjusted).fold(1.0, f64::min));
            notes.info(format!(
                "No set is significant at an adjusted p of {}; the smallest is {least}.",
                self.set_alpha
            ));
        } else if projected == 0 {
            notes.info(format!(
                "Every significant set has more than {} genes, so none is projected. Raise max_projected_size to see them.",
                self.max_projected_size
            ));
        }
        if projected > 0 {
            notes.info(
                "The same labels chose the projected sets, so their separation p only ranks them and is not \
                 independent evidence.",
            );
        }
    }
}

impl SamplePca {
    fn new(over: &'static str, values: &Expression, genes: &[usize]) -> Self {
        let genes: Vec<usize> = genes.iter().copied().filter(|&gene| is_usable(values, gene)).collect();
        let found = Components::of(standardized(values.span(&genes, 0..values.samples.len()).view()).view(), 2);
        Self { over, genes, found }
    }
}

impl Comparison {
    /// The number of genes with this call.
    pub fn called(&self, call: Call) -> usize {
        self.goseq.enriched.universe.calls.iter().filter(|&&own| own == call).count()
    }

    pub fn changed(&self) -> usize {
        self.called(Call::Up) + self.called(Call::Down)
    }

    /// The finding in words.
    pub fn summary(&self) -> String {
        let (enriched, contrast) = (&self.goseq.enriched, &self.tested.contrast);
        let genes = format!(
            "In a universe of {}, {} came out {} and {} lower, {}.",
            count(self.rows.len(), "gene"),
            grouped(self.called(Call::Up)),
            contrast.direction(1.0),
            grouped(self.called(Call::Down)),
            self.tested.calling.describe()
        );
        let sets = count(enriched.universe.sets.len(), "set");
        let Some(best) = self.reported.first().filter(|_| self.significant > 0) else {
            return format!("{genes} {} is enriched.", none_of(&sets));
        };
        format!(
            "{genes} They are enriched for {} of {sets}, most clearly {} in {}. Every sample was projected on {}.",
            grouped(self.significant),
            enriched.name(best),
            best.side.describe(Some(contrast)),
            count(self.projected_hits.len(), "set")
        )
    }
}

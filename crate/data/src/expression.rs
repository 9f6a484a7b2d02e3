//! A matrix of genes by samples.

use std::{borrow::Cow, ops::Range};

use ndarray::{Array2, ArrayView1, CowArray, Ix2};

use crate::{Scale, Sparse};

/// Expression values with their names. A missing value is NaN; no value is infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    /// The rows' identifiers.
    pub genes: Vec<String>,
    /// The columns' names, all distinct.
    pub samples: Vec<String>,
    /// Genes by samples.
    pub values: Values,
    /// What the values are. A reader leaves this for the engine to judge.
    pub scale: Scale,
}

/// How the values are stored.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Every value, in row-major order.
    Dense(Array2<f64>),
    /// Only the values that are not zero.
    Sparse(Sparse),
}

impl Expression {
    /// A dense matrix on a log scale, with a row for each gene and a column for each sample.
    pub fn new(genes: Vec<String>, samples: Vec<String>, values: Array2<f64>) -> Self {
        assert_eq!(values.dim(), (genes.len(), samples.len()));
        let values = if values.is_standard_layout() { values } else { values.as_standard_layout().into_owned() };
        Self { genes, samples, values: Values::Dense(values), scale: Scale::Log }
    }

    /// One gene's value in every sample.
    pub fn row(&self, gene: usize) -> Cow<'_, [f64]> {
        match &self.values {
            Values::Dense(matrix) => Cow::Borrowed(matrix.row(gene).to_slice().expect("rows are contiguous")),
            Values::Sparse(sparse) => {
                let mut row = vec![0.0; self.samples.len()];
                let (columns, values) = sparse.row(gene);
                columns.iter().zip(values).for_each(|(&column, &value)| row[column as usize] = value);
                Cow::Owned(row)
            }
        }
    }

    /// The given genes in the given samples, as a dense block.
    pub fn block(&self, genes: &[usize], samples: &[usize]) -> Array2<f64> {
        let mut values = Vec::with_capacity(genes.len() * samples.len());
        for &gene in genes {
            let row = self.row(gene);
            values.extend(samples.iter().map(|&sample| row[sample]));
        }
        Array2::from_shape_vec((genes.len(), samples.len()), values).expect("one value for each cell")
    }

    /// The columns in which one gene is not zero, and its values there.
    pub fn non_zero(&self, gene: usize) -> (Cow<'_, [u32]>, Cow<'_, [f64]>) {
        if let Values::Sparse(sparse) = &self.values {
            let (columns, values) = sparse.row(gene);
            return (columns.into(), values.into());
        }
        let row = self.row(gene);
        let (columns, values): (Vec<u32>, Vec<f64>) =
            (0..).zip(row.iter().copied()).filter(|entry| entry.1 != 0.0).unzip();
        (columns.into(), values.into())
    }

    /// The given genes in a run of samples, as a dense block. Its cost does not depend on the other samples.
    pub fn span(&self, genes: &[usize], samples: Range<usize>) -> Array2<f64> {
        let mut block = Vec::with_capacity(genes.len() * samples.len());
        for &gene in genes {
            if let Values::Sparse(sparse) = &self.values {
                let ((columns, values), start) = (sparse.row(gene), block.len());
                block.resize(start + samples.len(), 0.0);
                let first = columns.partition_point(|&column| (column as usize) < samples.start);
                let within =
                    columns[first..].iter().map(|&column| column as usize).take_while(|&column| column < samples.end);
                within.zip(&values[first..]).for_each(|(column, &value)| block[start + column - samples.start] = value);
            } else {
                extend_by_few(&mut block, &self.row(gene)[samples.clone()]);
            }
        }
        Array2::from_shape_vec((genes.len(), samples.len()), block).expect("one value for each cell")
    }

    /// Each sample's sum of observed values: for counts, its library size.
    pub fn column_sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.samples.len()];
        let observed = |value: &f64| if value.is_nan() { 0.0 } else { *value };
        match &self.values {
            Values::Dense(_) => {
                for gene in 0..self.genes.len() {
                    sums.iter_mut().zip(&*self.row(gene)).for_each(|(sum, value)| *sum += observed(value));
                }
            }
            Values::Sparse(Sparse { columns, values, .. }) => {
                columns.iter().zip(values).for_each(|(&column, value)| sums[column as usize] += observed(value));
            }
        }
        sums
    }

    /// The whole matrix. Sparse values are expanded, so prefer [`Expression::row`] where that will do.
    pub fn dense(&self) -> CowArray<'_, f64, Ix2> {
        match &self.values {
            Values::Dense(matrix) => matrix.view().into(),
            Values::Sparse(_) => {
                let mut matrix = Array2::zeros((self.genes.len(), self.samples.len()));
                for (gene, mut row) in matrix.rows_mut().into_iter().enumerate() {
                    row.assign(&ArrayView1::from(&*self.row(gene)));
                }
                matrix.into()
            }
        }
    }

    /// The stored values in no particular order: all of a dense matrix, the non-zero ones of a sparse one.
    pub fn stored(&self) -> &[f64] {
        match &self.values {
            Values::Dense(matrix) => matrix.as_slice().expect("the matrix is row-major"),
            Values::Sparse(sparse) => &sparse.values,
        }
    }

    /// As [`Expression::stored`], to be changed.
    pub fn stored_mut(&mut self) -> &mut [f64] {
        match &mut self.values {
            Values::Dense(matrix) => matrix.as_slice_mut().expect("the matrix is row-major"),
            Values::Sparse(sparse) => &mut sparse.values,
        }
    }

    /// The gene and the sample of the value at this index of [`Expression::stored`].
    pub fn cell_of(&self, index: usize) -> (usize, usize) {
        match &self.values {
            Values::Dense(_) => (index / self.samples.len(), index % self.samples.len()),
            Values::Sparse(sparse) => {
                (sparse.starts.partition_point(|&start| start <= index) - 1, sparse.columns[index] as usize)
            }
        }
    }

    /// Whether only the values that are not zero are stored.
    pub fn is_sparse(&self) -> bool {
        matches!(self.values, Values::Sparse(_))
    }

    /// Whether some value is missing.
    #[inline(never)]
    pub fn has_gaps(&self) -> bool {
        self.stored().iter().fold(false, |any, value| any | value.is_nan())
    }

    /// Whether some value has a fraction, as estimated counts do.
    #[inline(never)]
    pub fn has_fractions(&self) -> bool {
        self.stored().iter().any(|&value| value > value.floor())
    }

    /// The given genes in the given samples, stored as before.
    #[must_use]
    pub fn select(&self, genes: &[usize], samples: &[usize]) -> Self {
        let pick = |names: &[String], indices: &[usize]| indices.iter().map(|&index| names[index].clone()).collect();
        let values = match &self.values {
            Values::Dense(_) => Values::Dense(self.block(genes, samples)),
            Values::Sparse(sparse) => {
                let mut new_column = vec![None; self.samples.len()];
                (0..).zip(samples).for_each(|(new, &old)| new_column[old] = Some(new));
                let mut kept = Sparse { starts: vec![0], columns: Vec::new(), values: Vec::new() };
                for (columns, values) in genes.iter().map(|&gene| sparse.row(gene)) {
                    let moved = |(&column, &value): (&u32, &f64)| Some((new_column[column as usize]?, value));
                    let mut entries: Vec<(u32, f64)> = columns.iter().zip(values).filter_map(moved).collect();
                    entries.sort_unstable_by_key(|entry| entry.0);
                    kept.columns.extend(entries.iter().map(|entry| entry.0));
                    kept.values.extend(entries.iter().map(|entry| entry.1));
                    kept.starts.push(kept.values.len());
                }
                Values::Sparse(kept)
            }
        };
        Self { genes: pick(&self.genes, genes), samples: pick(&self.samples, samples), values, scale: self.scale }
    }
}

/// As `extend_from_slice`, which in a browser leaves WebAssembly for each copy unless its length is a constant.
#[inline(never)]
fn extend_by_few(list: &mut Vec<f64>, values: &[f64]) {
    let (eights, rest) = values.as_chunks::<8>();
    eights.iter().for_each(|eight| list.extend_from_slice(eight));
    rest.iter().for_each(|&value| list.push(value));
}

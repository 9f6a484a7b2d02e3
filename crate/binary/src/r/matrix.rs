//! R's matrices: dense ones, and the sparse dgCMatrix.

use setwise_data::{DecodedValues, Embedding, SparseBuilder, limits, not_finite};
use setwise_report::{Error, Result};

use super::{
    input::damaged,
    object::{Object, Value},
};
use crate::choice::Profile;

pub(super) struct Matrix<'a> {
    pub rows: usize,
    pub columns: usize,
    dimnames: Option<&'a Object>,
    /// The stored values, column by column.
    values: &'a Object,
    /// For a sparse matrix, where each column starts, and each value's row.
    sparse: Option<(&'a [i32], &'a [i32])>,
}

impl<'a> Matrix<'a> {
    /// Whether [`Matrix::of`] knows this class.
    pub fn is_one(object: &Object) -> bool {
        object.inherits("dgCMatrix")
            || (object.is_numeric() && object.attribute("dim").is_some_and(|dim| dim.len() == 2))
    }

    pub fn of(object: &'a Object) -> Result<Self> {
        if !Self::is_one(object) {
            return Err(Error::new(
                format!("The matrix is of the class {}, which cannot be read here.", object.class()),
                "Matrices that are kept on disk are not in the file. In R, convert it with as(x, \"dgCMatrix\") or \
                 as.matrix(x), and save again.",
            ));
        }
        Self::checked(object).ok_or_else(|| damaged("the parts of a matrix do not agree"))
    }

    fn checked(object: &'a Object) -> Option<Self> {
        let is_dense = object.is_numeric();
        let &[rows, columns] = object.attribute(if is_dense { "dim" } else { "Dim" })?.integers()? else { return None };
        let mut matrix = Self {
            rows: rows.try_into().ok()?,
            columns: columns.try_into().ok()?,
            dimnames: object.attribute(if is_dense { "dimnames" } else { "Dimnames" }),
            values: if is_dense { object } else { object.attribute("x")? },
            sparse: None,
        };
        if is_dense {
            return (matrix.rows.checked_mul(matrix.columns)? == object.len()).then_some(matrix);
        }
        let starts = object.attribute("p")?.integers()?;
        let indices = object.attribute("i")?.integers()?;
        matrix.sparse = Some((starts, indices));
        let agrees = starts.len() == matrix.columns + 1
            && starts[0] == 0
            && starts.is_sorted()
            && starts[matrix.columns] as usize == indices.len()
            && matrix.values.len() == indices.len()
            && all_below(indices, rows);
        agrees.then_some(matrix)
    }

    /// The names of the rows (0) or the columns (1).
    pub fn names(&self, side: usize) -> Option<Vec<String>> {
        let Value::List(sides) = &self.dimnames?.value else { return None };
        sides.get(side)?.names().filter(|names| names.len() == [self.rows, self.columns][side])
    }

    /// What it is like, as part of a matrix of so many genes.
    pub fn profile(&self, genes: usize) -> Profile {
        let step = (self.values.len() / Profile::SAMPLE) | 1;
        Profile::new(genes, (0..self.values.len()).step_by(step).map(|index| self.values.number(index)))
    }

    /// The first two columns in the given rows.
    pub fn embedding(&self, name: String, rows: &[Option<usize>]) -> Option<Embedding> {
        let column = |column: usize| {
            rows.iter()
                .map(|row| row.map_or(f32::NAN, |row| self.values.number(column * self.rows + row) as f32))
                .collect()
        };
        (self.sparse.is_none() && self.columns >= 2).then(|| Embedding { name, x: column(0), y: column(1) })
    }

    /// Gives `take` the row and the value of what is stored in one column.
    #[inline]
    fn for_each_in(&self, column: usize, mut take: impl FnMut(usize, f64)) {
        match self.sparse {
            Some((starts, rows)) => (starts[column] as usize..starts[column + 1] as usize)
                .for_each(|entry| take(rows[entry] as usize, self.values.number(entry))),
            None => (0..self.rows).for_each(|row| take(row, self.values.number(column * self.rows + row))),
        }
    }
}

#[inline(never)]
fn all_below(indices: &[i32], end: i32) -> bool {
    indices.iter().all(|index| (0..end).contains(index))
}

/// A matrix, with the row and the column that each of its own has in a whole.
pub(super) struct Part<'a> {
    pub matrix: Matrix<'a>,
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

impl<'a> Part<'a> {
    pub fn whole(matrix: Matrix<'a>) -> Self {
        Self { rows: (0..matrix.rows).collect(), columns: (0..matrix.columns).collect(), matrix }
    }

    #[inline(never)]
    fn for_each_in(&self, column: usize, take: &mut impl FnMut(usize, usize, f64)) {
        self.matrix.for_each_in(column, |row, value| take(self.rows[row], self.columns[column], value));
    }
}

/// The matrix of this size that the parts make, with zeros where none has a value.
pub(super) fn join(parts: &[Part], rows: usize, columns: usize) -> Result<DecodedValues> {
    fn for_each(parts: &[Part], mut take: impl FnMut(usize, usize, f64)) {
        for part in parts {
            (0..part.columns.len()).for_each(|column| part.for_each_in(column, &mut take));
        }
    }
    if parts.iter().all(|part| part.matrix.sparse.is_none()) {
        limits::DENSE_VALUES.check(rows as u64 * columns as u64)?;
        let mut values = limits::zeros(rows * columns)?;
        for_each(parts, |row, column, value| values[row * columns + column] = value);
        return Ok(DecodedValues::Dense(values));
    }
    let mut lengths = vec![0; rows];
    let mut has_gaps = false;
    for_each(parts, |row, _, value| {
        lengths[row] += usize::from(value != 0.0);
        has_gaps |= value.is_nan();
    });
    if has_gaps {
        return Err(not_finite());
    }
    limits::SPARSE_VALUES.check(lengths.iter().sum::<usize>() as u64)?;
    let mut matrix = SparseBuilder::new(lengths.into_iter())?;
    for_each(parts, |row, column, value| matrix.push(row, column as u32, value));
    Ok(DecodedValues::Sparse(matrix.finish()))
}

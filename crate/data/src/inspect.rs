//! What a file is, told from its head alone, and which files belong together.

mod role;

use serde::{Deserialize, Serialize};
use setwise_report::{Error, Notes, Result};

use crate::{
    Corrections, Decoded, DecodedMatrix, Orientation, Role, Source,
    read::{self, Outline},
    source::base_name,
    table::Table,
    text::{Extent, Text},
};

const SHOWN_ROWS: usize = 8;
const SHOWN_COLUMNS: usize = 12;

/// How a file is understood, for the user to check and correct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    /// The file's name.
    pub name: String,
    /// What it is taken for; `None` if it cannot be read at all.
    pub role: Option<Role>,
    /// The name of its layout, such as `GCT 1.2` or `GMT`.
    pub layout: String,
    /// Its first rows and columns, with long cells cut short.
    pub rows: Vec<Vec<String>>,
    /// Whether the first of `rows` is a header.
    pub has_header: bool,
    /// A workbook's worksheets.
    pub worksheets: Vec<String>,
    /// The worksheet in use.
    pub worksheet: Option<String>,
    /// The choices for [`Corrections::id_column`], with the one in use first.
    pub id_columns: Vec<String>,
    /// The choices for [`Corrections::value_column`], where a file gives just one value to each gene.
    pub value_columns: Vec<String>,
    /// Which way the samples run, if there is a choice.
    pub orientation: Option<Orientation>,
    /// What it is a part of, if it is not a whole matrix.
    pub piece: Option<Piece>,
    /// Why it cannot be read in this role with these corrections.
    pub error: Option<Error>,
}

/// A file that makes a matrix only with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    /// Matrix Market values, or their genes or barcodes.
    Market,
    /// The values of one sample, or the GDC sheet that names such files.
    Sample,
}

/// Looks at the head of a file. `role` is the user's choice, if they have made one.
pub fn inspect(source: &Source, role: Option<Role>, corrections: &Corrections) -> Preview {
    let mut preview = Preview { name: source.name().into(), role, ..Preview::default() };
    match source.decoded() {
        Some(Decoded::Matrix(matrix)) => return preview.of_matrix(matrix),
        Some(Decoded::Workbook(sheets)) => preview.worksheets = sheets.iter().map(|sheet| sheet.name.clone()).collect(),
        None => {}
    }
    preview.error = preview.fill(source, corrections).err().map(|error| error.in_file(source.name()));
    preview
}

impl Preview {
    fn fill(&mut self, source: &Source, corrections: &Corrections) -> Result<()> {
        let head = Text::read(source, corrections, Extent::Head, &mut Notes::default())?;
        self.worksheet.clone_from(&head.worksheet);
        if head.text.trim_start().starts_with('{') {
            (self.role, self.layout) = (self.role.or(Some(Role::Sets)), "JSON".into());
            self.show([[head.text.trim()]]);
            return Ok(());
        }
        let table = Table::parse(&head, corrections, Extent::Head)?;
        self.show(table.rows.iter().map(|row| &row.cells));
        let piece = role::piece(&head, &table).filter(|_| self.role.is_none_or(|role| role == Role::Expression));
        if let Some((piece, layout)) = piece {
            (self.role, self.piece, self.layout) = (Some(Role::Expression), Some(piece), layout.into());
            return Ok(());
        }
        let role = *self.role.get_or_insert_with(|| role::recognise(&head, &table, corrections));
        self.describe(read::outline(role, &head, table, corrections)?);
        Ok(())
    }

    fn describe(&mut self, outline: Outline) {
        (self.layout, self.orientation) = (outline.layout.into(), outline.orientation);
        self.piece = outline.one_sample.then_some(Piece::Sample);
        let Some((frame, id)) = outline.frame else { return };
        self.has_header = frame.header_line.is_some();
        let header = self.has_header.then_some(&frame.header);
        self.show(header.into_iter().chain(frame.body.iter().map(|row| &row.cells)));
        let others = frame.id_columns().into_iter().chain([0]).filter(|&column| column != id);
        for title in [id].into_iter().chain(others).take(50).map(|column| frame.title(column)) {
            if !self.id_columns.contains(&title) {
                self.id_columns.push(title);
            }
        }
        if outline.one_sample || matches!(self.role, Some(Role::Ranks | Role::Lengths)) {
            self.value_columns =
                frame.numeric_columns().filter(|&at| at != id).take(50).map(|at| frame.title(at)).collect();
        }
    }

    fn of_matrix(mut self, matrix: &DecodedMatrix) -> Self {
        let columns = &matrix.sheet.columns;
        let header = ["sample"].into_iter().chain(columns.iter().map(|column| column.name.as_str())).collect();
        let rows = matrix.sheet.samples.iter().enumerate().map(|(row, sample)| {
            let values = columns.iter().map(|column| column.values[row].as_deref().unwrap_or("NA"));
            [sample.as_str()].into_iter().chain(values).collect::<Vec<_>>()
        });
        self.show([header].into_iter().chain(rows));
        Self { role: Some(Role::Expression), layout: "AnnData".into(), has_header: true, ..self }
    }

    fn show(&mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) {
        let rows = rows.into_iter().take(SHOWN_ROWS).map(|row| row.into_iter().take(SHOWN_COLUMNS));
        self.rows = rows.map(|row| row.map(|cell| cell.as_ref().chars().take(60).collect()).collect()).collect();
    }
}

/// Sorts files into inputs: each is a role and the places in `previews` of the files to give together for it.
///
/// A Matrix Market file goes with its lists, files of one sample go with each other and their GDC sheet, and all gene
/// set files go together. Any other file stands alone. A file without a role is in no group.
pub fn group(previews: &[Preview]) -> Vec<(Role, Vec<usize>)> {
    let has_market = previews.iter().any(|preview| preview.piece == Some(Piece::Market));
    let kind = |preview: &Preview| {
        // Older Cell Ranger's list of genes could be any list.
        let is_gene_list =
            has_market && base_name(&preview.name).to_ascii_lowercase().contains("genes.tsv") && !preview.has_header;
        if is_gene_list { Some((Role::Expression, Some(Piece::Market))) } else { Some((preview.role?, preview.piece)) }
    };
    let mut groups: Vec<(Role, Vec<usize>)> = Vec::new();
    for (place, preview) in previews.iter().enumerate() {
        let Some((role, piece)) = kind(preview) else { continue };
        let joins = |files: &[usize]| {
            (piece.is_some() || role == Role::Sets) && kind(&previews[files[0]]) == Some((role, piece))
        };
        match groups.iter_mut().find(|(_, files)| joins(files)) {
            Some((_, files)) => files.push(place),
            None => groups.push((role, vec![place])),
        }
    }
    groups
}

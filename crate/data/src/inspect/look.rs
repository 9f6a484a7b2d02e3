//! All that one file shows by itself: its preview, and the clues by which it is related to other files.

use setwise_report::{Notes, Result};

use super::{
    Piece, Preview,
    evidence::is_about_genes,
    naming::{self, Naming},
    role, selection, stray, whole,
};
use crate::{
    Corrections, Decoded, DecodedMatrix, Orientation, Role, Source,
    read::{self, Outline},
    source::stem,
    table::{Frame, Table, line_ends, quoted},
    text::{Extent, Text},
};

const SHOWN_ROWS: usize = 8;
const SHOWN_COLUMNS: usize = 12;
const MOST_CHOICES: usize = 50;
const MOST_WORKSHEETS: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Look {
    pub preview: Preview,
    /// The samples of a matrix, as far as its head shows them.
    pub samples: Vec<String>,
    /// The lists of names by which it could be a sample sheet.
    pub namings: Vec<Naming>,
    /// The size of the file or the worksheet, in bytes.
    pub size: u64,
    /// The number of lines in its head.
    pub lines: usize,
    /// Whether the head is all of it.
    pub is_short: bool,
    /// Whether it is a matrix in a binary format, whose damage shows when it is opened.
    pub is_decoded: bool,
}

impl Look {
    /// Any file but a matrix is read whole, so that a fault anywhere in it is known before it is used.
    pub fn new(source: &Source, role: Option<Role>, corrections: &Corrections) -> Self {
        let mut look = match source.decoded() {
            Some(Decoded::Matrix(matrix)) => return Self::of_matrix(source, matrix),
            Some(Decoded::Workbook(sheets)) => {
                let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
                let mut look = Self::of_workbook(source, &names, role, corrections);
                look.preview.worksheets = names;
                look
            }
            Some(Decoded::DataFrame(_, contents)) => {
                let mut look = Self::of_text(source, role, corrections);
                look.preview.layout.clone_from(&contents.layout);
                look.preview.objects.clone_from(&contents.objects);
                look
            }
            Some(Decoded::Unzipped(_)) | None => Self::of_text(source, role, corrections),
        };
        if look.preview.role != Some(Role::Expression) {
            look.read_whole(source, corrections);
        }
        look
    }

    /// Gives the file to the reader of its role.
    pub fn read_whole(&mut self, source: &Source, corrections: &Corrections) {
        let preview = &mut self.preview;
        let corrections = Corrections { worksheet: preview.worksheet.clone(), ..corrections.clone() };
        if preview.error.is_none() {
            preview.error = whole::read(source, &corrections, preview).err().map(|error| error.in_file(source.name()));
        }
    }

    /// Worksheets are evidence for each other, as files are: one that names the samples of another is its sheet.
    fn of_workbook(source: &Source, names: &[String], role: Option<Role>, corrections: &Corrections) -> Self {
        let mut usual = Self::of_text(source, role, corrections);
        if names.len() < 2 || corrections.worksheet.is_some() || role.is_some_and(|role| role != Role::Samples) {
            return usual;
        }
        let look_at = |name: &String| {
            Self::of_text(source, role, &Corrections { worksheet: Some(name.clone()), ..corrections.clone() })
        };
        let looks: Vec<Self> = names.iter().take(MOST_WORKSHEETS).map(look_at).collect();
        for matrix in &looks {
            if let Some(sheet) = looks.iter().find(|sheet| sheet.naming_of(matrix, corrections).is_some()) {
                usual = matrix.clone();
                usual.preview.sheet_worksheet.clone_from(&sheet.preview.worksheet);
                return usual;
            }
        }
        if usual.preview.role == Some(Role::Samples) {
            usual.namings = looks.into_iter().flat_map(|look| look.namings).collect();
        }
        usual
    }

    /// The list in which this file names the samples of `matrix`, if it does.
    pub fn naming_of(&self, matrix: &Self, corrections: &Corrections) -> Option<&Naming> {
        // Two matrices may name each other's columns, if one is turned. A sheet is much smaller than its matrix.
        let is_matrix_too = self.preview.role == Some(Role::Expression) && 2 * self.size >= matrix.size;
        naming::best(&self.namings, &matrix.samples, corrections).filter(|_| !is_matrix_too)
    }

    fn of_text(source: &Source, role: Option<Role>, corrections: &Corrections) -> Self {
        let preview = Preview { name: source.name().into(), role, merit: source.size(), ..Preview::default() };
        let mut look = Self { preview, size: source.size(), ..Self::default() };
        look.preview.error = look.fill(source, corrections).err().map(|error| error.in_file(source.name()));
        look
    }

    fn fill(&mut self, source: &Source, corrections: &Corrections) -> Result<()> {
        let given = self.preview.role;
        let head = Text::read(source, corrections, Extent::Head, &mut Notes::default())?;
        self.preview.worksheet.clone_from(&head.worksheet);
        self.size = head.source.size();
        self.lines = line_ends(head.text.as_bytes()) as usize;
        self.is_short = head.complete;
        if self.fill_known(&head, corrections)? {
            return Ok(());
        }
        if let Some(stray) = stray::recognise(&head).filter(|_| given.is_none()) {
            self.preview.notes.info(stray);
            return Ok(());
        }
        if head.text.trim_start().starts_with('{') {
            self.preview.role = given.or(Some(Role::Sets));
            self.preview.layout = "JSON".into();
            self.preview.show([[head.text.trim()]]);
            return Ok(());
        }
        let table = Table::parse(&head, corrections, Extent::Head)?;
        self.preview.show(table.rows.iter().map(|row| &row.cells));
        let piece = role::piece(&head, &table).filter(|_| given.is_none_or(|role| role == Role::Expression));
        if let Some((piece, layout)) = piece {
            self.preview.role = Some(Role::Expression);
            self.preview.piece = Some(piece);
            self.preview.layout = layout.into();
            if !read::is_market(&head.text) {
                self.preview.merit = 0;
            }
            // Of these files, only the list of barcodes has one column.
            self.samples = table
                .rows
                .into_iter()
                .filter(|row| row.cells.len() == 1 && !row.is_comment())
                .flat_map(|row| row.cells)
                .collect();
            return Ok(());
        }
        let frame = Frame::new(table.clone(), Frame::has_titles);
        let mut role = given.unwrap_or_else(|| role::recognise(&head, &table, &frame, corrections));
        if given.is_none()
            && role == Role::Ranks
            && let Some(reason) = selection::recognise(source, &frame, corrections)
        {
            self.preview.notes.info(reason);
            role = Role::Genes;
        }
        self.preview.role = Some(role);
        if role == Role::Samples || (given.is_none() && !is_about_genes(&head, &frame)) {
            self.namings = naming::all(&head, corrections);
        }
        // These choices serve if the reader refuses the file, or has none of its own.
        self.preview.offer_columns(&frame);
        self.describe(read::outline(role, &head, table, corrections)?);
        Ok(())
    }

    fn describe(&mut self, outline: Outline) {
        let preview = &mut self.preview;
        preview.layout = outline.layout.into();
        preview.orientation = outline.orientation;
        preview.comparisons = outline.comparisons;
        preview.sample_columns = outline.sample_columns;
        preview.piece = outline.one_sample.then_some(Piece::Sample);
        self.samples = outline.samples;
        if outline.one_sample {
            self.samples = vec![stem(&preview.name).into()];
        }
        let Some((frame, id)) = outline.frame else {
            if preview.role == Some(Role::Sets) && outline.layout != read::PAIRS || outline.layout == "CLS" {
                preview.id_columns.clear();
                preview.value_columns.clear();
            }
            return;
        };
        preview.has_header = frame.header_line.is_some();
        let header = preview.has_header.then_some(&frame.header);
        preview.show(header.into_iter().chain(frame.body.iter().map(|row| &row.cells)));
        preview.offer_columns(&frame);
        preview.id_column = Some(frame.title(id));
        if preview.role == Some(Role::Samples) && outline.orientation == Some(Orientation::SamplesInRows) {
            preview.notes.info(format!("The samples' names were taken from {}.", quoted(&frame.title(id))));
        }
        preview.value_columns.retain(|title| *title != frame.title(id));
        if preview.role == Some(Role::Expression) && !outline.one_sample {
            preview.value_columns = outline.measures;
            if outline.orientation == Some(Orientation::SamplesInRows) {
                self.samples = frame.column(id).map(String::from).collect();
            }
        }
    }

    fn of_matrix(source: &Source, matrix: &DecodedMatrix) -> Self {
        let columns = &matrix.sheet.columns;
        let header = ["sample"].into_iter().chain(columns.iter().map(|column| column.name.as_str())).collect();
        let rows = matrix.sheet.samples.iter().enumerate().map(|(row, sample)| {
            let values = columns.iter().map(|column| column.values[row].as_deref().unwrap_or("NA"));
            [sample.as_str()].into_iter().chain(values).collect::<Vec<_>>()
        });
        let mut preview = Preview {
            name: source.name().into(),
            role: Some(Role::Expression),
            layout: matrix.contents.layout.clone(),
            objects: matrix.contents.objects.clone(),
            layers: matrix.contents.layers.clone(),
            has_header: true,
            merit: source.size(),
            ..Preview::default()
        };
        preview.show([header].into_iter().chain(rows));
        Self {
            preview,
            samples: matrix.sheet.samples.clone(),
            size: source.size(),
            is_decoded: true,
            ..Self::default()
        }
    }
}

impl Preview {
    pub(super) fn show(&mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) {
        let rows = rows.into_iter().take(SHOWN_ROWS).map(|row| row.into_iter().take(SHOWN_COLUMNS));
        self.rows = rows.map(|row| row.map(|cell| cell.as_ref().chars().take(60).collect()).collect()).collect();
    }

    /// Offers the columns that could hold the identifiers and the values, in this role.
    fn offer_columns(&mut self, frame: &Frame) {
        let titles = |columns: &mut dyn Iterator<Item = usize>| {
            let mut titles = Vec::new();
            for title in columns.take(MOST_CHOICES).map(|column| frame.title(column)) {
                if !titles.contains(&title) {
                    titles.push(title);
                }
            }
            titles
        };
        if frame.width < 2 {
            return;
        }
        self.id_columns = match self.role {
            Some(Role::Expression | Role::Ranks) => titles(&mut frame.id_columns().into_iter().chain([0])),
            _ => titles(&mut (0..frame.width)),
        };
        self.value_columns = match self.role {
            Some(Role::Expression | Role::Ranks | Role::Lengths) => titles(&mut frame.numeric_columns()),
            Some(Role::Sets | Role::Chip | Role::Cytobands) => titles(&mut (0..frame.width)),
            _ => Vec::new(),
        };
        if matches!(self.role, Some(Role::Expression | Role::Samples)) {
            let usual = if self.role == Some(Role::Samples) {
                Orientation::SamplesInRows
            } else {
                Orientation::SamplesInColumns
            };
            self.orientation.get_or_insert(usual);
        }
    }
}

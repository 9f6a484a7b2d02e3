//! Small stand-ins for what the engine would tell the page.

use setwise_data::{Preview, Role, SampleSheet, SheetColumn};

use crate::Files;

pub fn files(roles: &[(&str, Role)]) -> Files {
    let mut files = Files::default();
    for &(name, role) in roles {
        files.add(name, Some(files.next_turn())).preview =
            Some(Preview { name: name.into(), role: Some(role), ..Preview::default() });
    }
    files
}

/// A sheet of the samples `s1`, `s2`, ..., from each column's values separated by spaces.
pub fn sheet(columns: &[(&str, &str)]) -> SampleSheet {
    let column = |&(name, values): &(&str, &str)| SheetColumn {
        name: name.into(),
        values: values.split(' ').map(|value| (value != "NA").then(|| value.into())).collect(),
    };
    let columns: Vec<SheetColumn> = columns.iter().map(column).collect();
    SampleSheet { samples: (1..=columns[0].values.len()).map(|n| format!("s{n}")).collect(), columns }
}

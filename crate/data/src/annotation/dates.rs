//! Gene symbols that a spreadsheet turned into dates (Zeeberg et al. 2004; Abeysooriya et al. 2021).

/// The starts of the names of March, September and December in the commoner European languages.
const MONTHS: [(u32, &[&str]); 3] = [
    (3, &["mar", "mär", "mrz", "mrt", "maa"]),
    (9, &["sep", "set", "syy"]),
    (12, &["dec", "déc", "dez", "dic", "des"]),
];

/// The current symbols of the genes that a date could have been.
pub(super) fn symbols(text: &str) -> Vec<String> {
    let symbols = |(month, number): (u32, u32)| match (month, number) {
        (3, 1 | 2) => vec![format!("MARCHF{number}"), format!("MTARC{number}")],
        (3, _) => vec![format!("MARCHF{number}")],
        (9, 15) => vec!["SELENOF".into()],
        (9, _) => vec![format!("SEPTIN{number}")],
        (12, 1) => vec!["DELEC1".into()],
        _ => Vec::new(),
    };
    readings(text).into_iter().flat_map(symbols).collect()
}

/// Whether a text could be a symbol that became a date.
pub(crate) fn is_date(text: &str) -> bool {
    !symbols(text).is_empty()
}

/// Each month and number that the text could have been typed as.
fn readings(text: &str) -> Vec<(u32, u32)> {
    let text = text.trim_start_matches('X').trim_end_matches("00:00:00").trim_end_matches("0:00").to_lowercase();
    let parts: Vec<&str> = text
        .trim_end_matches('t')
        .split(['-', '/', '.', ' ', ',', '月', '日'])
        .filter(|part| !part.is_empty())
        .collect();
    let numbers: Vec<u32> = parts.iter().filter_map(|part| part.parse().ok()).collect();
    let is_month = |part: &str, names: &[&str]| {
        part.chars().all(char::is_alphabetic) && names.iter().any(|name| part.starts_with(name))
    };
    let month =
        MONTHS.iter().find(|(_, names)| parts.iter().any(|part| is_month(part, names))).map(|&(month, _)| month);
    match (month, parts.len() - numbers.len(), &numbers[..]) {
        (Some(month), 1, &[number]) => vec![(month, number % 2000)],
        (Some(month), 1, &[day, year]) => of_date(year, month, day),
        (None, 0, &[month, day]) if text.contains('月') => vec![(month, day)],
        (None, 0, &[year @ 2000..2100, month, day]) => of_date(year, month, day),
        (None, 0, &[one, other, year]) => [of_date(year, one, other), of_date(year, other, one)].concat(),
        (None, 0, &[serial]) => of_serial(serial),
        _ => Vec::new(),
    }
}

/// Some spreadsheets take the number for the day, and some for the year.
fn of_date(year: u32, month: u32, day: u32) -> Vec<(u32, u32)> {
    if day == 1 { vec![(month, day), (month, year % 100)] } else { vec![(month, day)] }
}

/// A day as Excel counts them, from 2000 to 2039.
fn of_serial(serial: u32) -> Vec<(u32, u32)> {
    const FIRST_OF_2000: u32 = 36_526;
    let Some(mut days) = serial.checked_sub(FIRST_OF_2000) else { return Vec::new() };
    for year in 2000..2040 {
        let february = if year % 4 == 0 { 29 } else { 28 };
        for (month, length) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            if days < length {
                return of_date(year, month, days + 1);
            }
            days -= length;
        }
    }
    Vec::new()
}

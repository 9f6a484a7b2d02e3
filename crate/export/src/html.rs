//! The report as one HTML file that opens offline. It has no script, and its policy forbids every request.

mod tables;

use std::collections::BTreeSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use setwise_figures::{Scene, escaped};
use setwise_report::{Level, Report, exports::command_line, words::grouped};
use sha2::{Digest, Sha256};

use crate::{Checksum, VERSION};

const STYLE: &str = include_str!("html/report.css");

/// A figure as it goes into the report.
pub struct Plate {
    name: String,
    caption: String,
    svg: String,
}

impl Plate {
    /// The figure that has this name in the report.
    pub fn new(name: &str, scene: &Scene) -> Self {
        Self { name: name.into(), caption: scene.caption.clone(), svg: scene.to_svg() }
    }

    /// The drawing, as an SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }
}

/// The whole document.
pub fn report(report: &Report, plates: &[Plate], inputs: &[Checksum]) -> String {
    joint_report(&[(report, plates)], inputs)
}

/// One document for several runs that were made together, under the title and the summary of the first.
pub fn joint_report(runs: &[(&Report, &[Plate])], inputs: &[Checksum]) -> String {
    let Some(&(report, _)) = runs.first() else { return String::new() };
    let reports: Vec<&Report> = runs.iter().map(|run| run.0).collect();
    let plates = runs.iter().flat_map(|run| run.1);
    let sections = [
        ("Figures", plates.enumerate().map(|(index, plate)| figure(index + 1, plate)).collect()),
        ("Tables", reports.iter().flat_map(|report| &report.tables).map(tables::table).collect()),
        ("Notes", notes(&reports, Level::Info)),
        ("Methods", reports.iter().copied().map(methods).collect()),
        ("Inputs", checksums(inputs)),
        ("Recipe", reports.iter().copied().map(recipe).collect()),
    ];
    let (mut contents, mut body) = (String::new(), String::new());
    for (heading, html) in sections.iter().filter(|(_, html)| !html.is_empty()) {
        let id = heading.to_lowercase();
        contents += &format!("<a href=\"#{id}\">{heading}</a>\n");
        body.extend([&format!("<section id=\"{id}\">\n<h2>{heading}</h2>\n"), html, "</section>\n"]);
    }
    let (title, summary) = (escaped(&report.title), escaped(&report.summary));
    let (findings, warnings) = (findings(runs), notes(&reports, Level::Warning));
    let warnings = wrapped("<aside>\n<h2>Reasons for caution</h2>\n", warnings, "</aside>\n");
    let style_digest = BASE64_STANDARD.encode(Sha256::digest(STYLE));
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_digest}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Setwise {VERSION}">
<title>{title} · Setwise</title>
<style>{STYLE}</style>
</head>
<body>
<header>
<p class="brand">Setwise report</p>
<h1>{title}</h1>
<p class="summary">{summary}</p>
{findings}{warnings}<nav>
{contents}</nav>
</header>
<main>
{body}</main>
<footer>Made with Setwise {VERSION}. This file is complete in itself, and holds sample names and results.</footer>
</body>
</html>
"#
    )
}

/// `content` between two tags, or nothing if there is none.
fn wrapped(open: &str, content: String, close: &str) -> String {
    if content.is_empty() { content } else { [open, &content, close].concat() }
}

fn items<'a>(texts: impl Iterator<Item = &'a String>) -> String {
    texts.map(|text| format!("<li>{}</li>\n", escaped(text))).collect()
}

fn findings(runs: &[(&Report, &[Plate])]) -> String {
    let mut list = String::new();
    let mut earlier_figures = 0;
    for (index, (report, plates)) in runs.iter().enumerate() {
        if index > 0 && report.findings.is_empty() {
            list += &items([&report.summary].into_iter());
        }
        for finding in &report.findings {
            let position = plates.iter().position(|plate| Some(&plate.name) == finding.figure.as_ref());
            let number = position.map(|position| earlier_figures + position + 1);
            let link = number.map(|number| format!(" <a href=\"#figure-{number}\">Figure {number}</a>"));
            list += &format!("<li>{}{}</li>\n", escaped(&finding.text), link.unwrap_or_default());
        }
        earlier_figures += plates.len();
    }
    wrapped("<ul>\n", list, "</ul>\n")
}

/// Runs on the same files share many of their notes, and each is given once.
fn notes(reports: &[&Report], level: Level) -> String {
    let mut seen = BTreeSet::new();
    let notes = reports.iter().flat_map(|report| report.notes.iter()).filter(|note| note.level == level);
    wrapped("<ul>\n", items(notes.map(|note| &note.text).filter(|&text| seen.insert(text))), "</ul>\n")
}

fn figure(number: usize, Plate { caption, svg, .. }: &Plate) -> String {
    let caption = format!("<figcaption><b>Figure {number}.</b> {}</figcaption>", escaped(caption));
    format!("<figure id=\"figure-{number}\">\n{svg}{caption}\n</figure>\n")
}

fn methods(report: &Report) -> String {
    let references =
        wrapped("<h3>References</h3>\n<ol class=\"references\">\n", items(report.citations.iter()), "</ol>\n");
    wrapped("<p>", escaped(&report.methods), "</p>\n") + &references
}

fn checksums(inputs: &[Checksum]) -> String {
    let rows = inputs.iter().map(|Checksum { name, bytes, sha256 }| {
        let size = usize::try_from(*bytes).map_or_else(|_| bytes.to_string(), grouped);
        format!("<tr><th>{}<td class=\"number\">{size}<td class=\"digest\">{}\n", escaped(name), escaped(sha256))
    });
    wrapped("<table>\n<thead><tr><th>File<th class=\"number\">Bytes<th>SHA-256</thead>\n", rows.collect(), "</table>\n")
}

fn recipe(report: &Report) -> String {
    let link = download("recipe.json", "application/json", &report.recipe);
    let (command, recipe) = (escaped(&command_line("recipe.json", "results")), escaped(&report.recipe));
    format!(
        "<p>To repeat this analysis, save the recipe below as {link}, put the input files where it names them, and run \
         this with Setwise {VERSION}:</p>\n<pre>{command}</pre>\n<pre>{recipe}</pre>\n"
    )
}

/// A link that holds the file which it saves.
fn download(name: &str, media_type: &str, content: &str) -> String {
    let (name, data) = (escaped(name), BASE64_STANDARD.encode(content));
    format!("<a download=\"{name}\" href=\"data:{media_type};base64,{data}\">{name}</a>")
}

#[cfg(test)]
mod tests {
    use std::io;

    use setwise_report::{Finding, Table};

    use super::*;

    #[test]
    fn a_joint_report_has_every_finding_with_its_own_figure() {
        let check = |text: &str| {
            let findings = vec![Finding { text: text.into(), figure: Some("a".into()), actions: Vec::new() }];
            Report { findings, ..Report::default() }
        };
        let quiet = Report { summary: "No sample stands out.".into(), ..Report::default() };
        let plates = [Plate { name: "a".into(), caption: String::new(), svg: String::new() }];
        let html = joint_report(&[(&check("First."), &plates), (&check("Second."), &plates), (&quiet, &[])], &[]);
        for words in ["First. <a href=\"#figure-1\">", "Second. <a href=\"#figure-2\">", "No sample stands out."] {
            assert!(html.contains(words), "{words}");
        }
    }

    #[test]
    fn users_text_stays_text_everywhere() {
        let name = || "<img src=x>\"".to_owned();
        let mut results =
            Report { title: name(), summary: name(), methods: name(), recipe: name(), ..Report::default() };
        results.citations.push(name());
        results.findings.push(Finding { text: name(), figure: Some("a".into()), actions: Vec::new() });
        results.tables.push(Table::new(&name(), &name()).text(&name(), [name()]));
        results.notes.info(name());
        results.notes.warn(name());
        let plates = [Plate { name: "a".into(), caption: name(), svg: "<svg></svg>".into() }];
        let html = report(&results, &plates, &[Checksum::copying(&name(), io::empty(), io::sink()).unwrap()]);
        assert!(!html.contains("<img") && !html.contains("<script"));
        assert_eq!(html.matches("&lt;img src=x&gt;&quot;").count(), 16);
        assert!(html.contains("href=\"#figure-1\"") && html.contains("e3b0c44298fc1c149afbf4c8996fb924"));
    }
}
